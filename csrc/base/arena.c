#include "base/arena.h"

#include "base/deadline.h"
#include "base/error.h"

typedef struct ArenaBlock {
  struct ArenaBlock *previous;
  size_t size;
  _Alignas(ARENA_ALIGNMENT) char bytes[];
} ArenaBlock;

typedef struct ArenaCleanup {
  struct ArenaCleanup *previous;
  void (*release)(void *);
  void *resource;
} ArenaCleanup;

// Under AddressSanitizer each allocation is its own block, so that an overrun is seen.
#ifdef __SANITIZE_ADDRESS__
enum { SMALLEST_BLOCK = 0, LARGEST_BLOCK = 1 };
#else
enum { SMALLEST_BLOCK = 8 << 10, LARGEST_BLOCK = 16 << 20 };
#endif

void *arena_grow(Arena *arena, size_t size) {
  deadline_spend(size + WORK_OF_A_CHUNK);
  if (size > SIZE_MAX / 4) fail(LIMIT, "out of memory");
  size_t taken = SMALLEST_BLOCK ? (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1) : size;
  size_t capacity = MAX(taken, MIN(arena->size + SMALLEST_BLOCK, (size_t)LARGEST_BLOCK));
  ArenaBlock *block = malloc(sizeof *block + capacity);
  if (!block) fail(LIMIT, "out of memory");
  assert((uintptr_t)block->bytes % ARENA_ALIGNMENT == 0 && taken <= capacity);
  *block = (ArenaBlock){arena->blocks, capacity};
  arena->size = (arena->blocks ? arena->size : 0) + capacity;
  arena->blocks = block;
  arena->next = block->bytes + taken;
  arena->end = block->bytes + capacity;
  return block->bytes;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  void *copy = arena_alloc(arena, size);
  return size ? memcpy(copy, bytes, size) : copy;
}

void **arena_defer(Arena *arena, void (*release)(void *)) {
  ArenaCleanup *cleanup = NEW(arena, ArenaCleanup);
  *cleanup = (ArenaCleanup){arena->cleanups, release, NULL};
  arena->cleanups = cleanup;
  return &cleanup->resource;
}

static void free_child(void *child) {
  arena_free(child);
}

Arena *arena_child(Arena *parent) {
  Arena *child = NEW(parent, Arena);
  *arena_defer(parent, free_child) = child;
  return child;
}

static void run_cleanups(Arena *arena) {
  for (; arena->cleanups; arena->cleanups = arena->cleanups->previous)
    if (arena->cleanups->resource) arena->cleanups->release(arena->cleanups->resource);
}

void arena_reset(Arena *arena) {
  run_cleanups(arena);
  ArenaBlock *block = arena->blocks;
  if (block && !block->previous && block->size <= LARGEST_BLOCK) {
    arena->next = block->bytes;
    return;
  }
  // The next block is as large as all of these, so the same work then fits in one that stays mapped.
  size_t size = arena->size;
  arena_free(arena);
  arena->size = size;
}

void arena_free(Arena *arena) {
  run_cleanups(arena);
  ArenaBlock *block = arena->blocks;
  *arena = (Arena){0}; // first, as an arena may live in its own memory
  while (block) {
    ArenaBlock *previous = block->previous;
    free(block);
    block = previous;
  }
}

void *vector_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size) {
  assert(items || !count);
  size_t larger = MAX(count * 2, 4);
  void *moved = arena_alloc(arena, larger * item_size);
  *capacity = larger;
  return count ? memcpy(moved, items, count * item_size) : moved;
}
