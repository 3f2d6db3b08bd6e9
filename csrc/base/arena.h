// Memory that is freed all at once, and growable arrays in it. A zeroed Arena is an empty one.
// An allocation never returns NULL: it fails (error.h).
#pragma once

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char *next, *end;
  struct ArenaBlock *blocks;
  struct ArenaCleanup *cleanups;
  size_t size; // of all blocks, or after a reset, of those that were given back
} Arena;

enum { ARENA_ALIGNMENT = 16 };

void *arena_grow(Arena *arena, size_t size);

// The bytes are not initialised.
static inline void *arena_alloc(Arena *arena, size_t size) {
  if (size >= (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next)) return arena_grow(arena, size);
  void *memory = arena->next;
  assert((uintptr_t)memory % ARENA_ALIGNMENT == 0);
  arena->next += (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  return memory;
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
  return memset(arena_alloc(arena, size), 0, size);
}

// Of one that has not been reset. The rest of its last block has not been touched, so it takes no memory.
static inline size_t arena_used(const Arena *arena) {
  return arena->size - (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size);

// Reserves a call of `release` for when the arena is reset or freed, last first. It is made only if a resource has
// been stored in the returned slot, so reserve before acquiring and nothing can leak.
void **arena_defer(Arena *arena, void (*release)(void *));

// A new arena that lives until `parent` is reset, and can be reset sooner.
Arena *arena_child(Arena *parent);

// Frees the contents, but keeps some memory for the next use.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_zeroed(arena, sizeof(Type) * (count)))
#define RAW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

#define VECTOR(Type)                                                                                                   \
  struct {                                                                                                             \
    Type *items;                                                                                                       \
    size_t count, capacity;                                                                                            \
  }

void *vector_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size);

// The address of a new, uninitialised last item.
#define PUSH(arena, vector)                                                                                            \
  ((vector).count >= (vector).capacity || !(vector).items                                                              \
       ? (void)((vector).items =                                                                                       \
                    vector_grow(arena, (vector).items, (vector).count, &(vector).capacity, sizeof *(vector).items))    \
       : (void)0,                                                                                                      \
   &(vector).items[(vector).count++])

#define EACH(item, vector)                                                                                             \
  for (__typeof__(*(vector).items) *item = (vector).items; item && item < (vector).items + (vector).count; item++)

#define SORT(vector, compare)                                                                                          \
  ((vector).count > 1 ? qsort((void *)(vector).items, (vector).count, sizeof *(vector).items, compare) : (void)0)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
