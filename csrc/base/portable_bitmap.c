#include "base/portable_bitmap.h"

enum {
  COOKIE_WITHOUT_RUNS = 12346,
  COOKIE_WITH_RUNS = 12347,
  FEWEST_WITH_OFFSETS = 4, // containers, in a bitmap with runs
  LARGEST_ARRAY = 4096,
  CONTAINER_KEYS = 65536,
  CONTAINER_OVERHEAD = 128,
};

bool bitmap_has_room(const roaring_bitmap_t *bitmap, size_t more) {
  void *volatile room = malloc(more + CONTAINER_KEYS / 2 + 32 * (size_t)bitmap->high_low_container.size);
  bool has = room;
  free(room);
  return has;
}

void bitmap_need_room(const roaring_bitmap_t *bitmap, size_t more) {
  if (!bitmap_has_room(bitmap, more)) fail(LIMIT, "out of memory");
}

size_t bitmap_bytes(const roaring_bitmap_t *bitmap) {
  return 4 * roaring_bitmap_portable_size_in_bytes(bitmap) +
         CONTAINER_OVERHEAD * (size_t)bitmap->high_low_container.size;
}

static void free_bitmap(void *bitmap) {
  roaring_bitmap_free(bitmap);
}

roaring_bitmap_t *bitmap_in(Arena *arena) {
  void **owned = arena_defer(arena, free_bitmap);
  *owned = roaring_bitmap_create();
  if (!*owned) fail(LIMIT, "out of memory");
  return *owned;
}

Text portable_write(Arena *arena, const roaring_bitmap_t *bitmap) {
  char *bytes = arena_alloc(arena, roaring_bitmap_portable_size_in_bytes(bitmap));
  return (Text){bytes, roaring_bitmap_portable_serialize(bitmap, bytes)};
}

Text portable_write_keys(Arena *arena, const Numbers *keys) {
  uint32_t *narrow = RAW_ARRAY(arena, uint32_t, keys->count);
  size_t count = 0;
  EACH(key, *keys)
    if (*key >= 0) narrow[count++] = (uint32_t)*key;
  roaring_bitmap_t *bitmap = bitmap_in(arena);
  bitmap_need_room(bitmap, 8 * count + CONTAINER_OVERHEAD * MIN(count, (size_t)CONTAINER_KEYS));
  roaring_bitmap_add_many(bitmap, count, narrow);
  roaring_bitmap_run_optimize(bitmap);
  return portable_write(arena, bitmap);
}

static void require(bool condition, const char *otherwise) {
  if (!condition) fail(INVALID_FILE, "not a portable Roaring bitmap of keys: %s", otherwise);
}

static Text take(Text *rest, size_t size) {
  require(size <= rest->size, "it ends early");
  Text taken = {rest->data, size};
  *rest = text_after(*rest, size);
  return taken;
}

static uint32_t take_number(Text *rest, size_t size) {
  Text bytes = take(rest, size);
  uint32_t number = 0;
  while (size-- > 0) number = number << 8 | (unsigned char)bytes.data[size];
  return number;
}

// An array is read as runs of one key. These return how many keys they have added.
static uint32_t read_runs(Text *rest, uint32_t base, uint32_t count, bool have_lengths, roaring_bitmap_t *into) {
  uint32_t added = 0;
  for (uint32_t next = 0; count-- > 0;) {
    uint32_t first = take_number(rest, 2), last = first + (have_lengths ? take_number(rest, 2) : 0);
    require(first >= next && last < CONTAINER_KEYS, "its keys are out of order");
    if (first == last)
      roaring_bitmap_add(into, base + first);
    else
      roaring_bitmap_add_range_closed(into, base + first, base + last);
    added += last - first + 1;
    next = last + 1;
  }
  return added;
}

static uint32_t read_bits(Text *rest, uint32_t base, roaring_bitmap_t *into) {
  uint32_t added = 0;
  for (uint32_t first = 0; first < CONTAINER_KEYS; first += 32) {
    uint32_t keys[32], count = 0;
    for (uint32_t word = take_number(rest, 4); word; word &= word - 1)
      keys[count++] = base + first + (uint32_t)__builtin_ctz(word);
    roaring_bitmap_add_many(into, count, keys);
    added += count;
  }
  return added;
}

void portable_read(Text bytes, roaring_bitmap_t *into) {
  uint32_t cookie = take_number(&bytes, 4);
  bool has_runs = (cookie & UINT16_MAX) == COOKIE_WITH_RUNS;
  require(has_runs || cookie == COOKIE_WITHOUT_RUNS, "it begins otherwise");
  size_t count = has_runs ? (cookie >> 16) + 1 : take_number(&bytes, 4);
  Text run_flags = take(&bytes, has_runs ? (count + 7) / 8 : 0), headers = take(&bytes, 4 * count);
  take(&bytes, !has_runs || count >= FEWEST_WITH_OFFSETS ? 4 * count : 0);
  for (uint32_t i = 0, next = 0; i < count; i++) {
    uint32_t high = take_number(&headers, 2), size = take_number(&headers, 2) + 1, base = high << 16;
    require(high >= next, "its containers are out of order");
    require(base <= INT32_MAX, "it has a key above 2147483647");
    next = high + 1;
    bitmap_need_room(into, 8 * (size_t)size);
    uint32_t added = has_runs && run_flags.data[i / 8] >> (i % 8) & 1
                         ? read_runs(&bytes, base, take_number(&bytes, 2), true, into)
                     : size <= LARGEST_ARRAY ? read_runs(&bytes, base, size, false, into)
                                             : read_bits(&bytes, base, into);
    require(added == size, "a container has another size than it says");
  }
  require(!bytes.size, "more follows it");
}
