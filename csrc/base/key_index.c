#include "base/key_index.h"

enum { SLOTS_FOR_A_DENSE_KEY = 8, SLOTS_ALWAYS_DENSE = 8192 };

KeyIndex key_index_new(Arena *arena, size_t count, int32_t highest) {
  KeyIndex index = {.size = (uint32_t)highest + 1};
  if (index.size > count * SLOTS_FOR_A_DENSE_KEY + SLOTS_ALWAYS_DENSE) {
    for (index.size = 16; index.size < count * 3;) index.size *= 2;
    index.keys = NEW_ARRAY(arena, int32_t, index.size);
  }
  index.positions = memset(RAW_ARRAY(arena, uint32_t, index.size), 0xff, sizeof(uint32_t) * index.size);
  return index;
}

void key_index_set(KeyIndex *index, int32_t key, uint32_t position) {
  assert(key > 0 && (index->keys || (uint32_t)key < index->size)); // 0 marks a free slot
  uint32_t slot = index->keys ? key_index_slot(index, key) : (uint32_t)key;
  if (index->keys) index->keys[slot] = key;
  index->positions[slot] = position;
}
