// Finds a position by its key, in inner loops: a plain table where keys are dense, a hash table where they are not.
// It is no Map, as counters are indexed by its slots, which therefore never move.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

#define NO_POSITION UINT32_MAX

typedef struct {
  uint32_t *positions;
  int32_t *keys; // NULL if `positions` is indexed by the key itself
  uint32_t size;
} KeyIndex;

// For `count` keys, from 1 to `highest`.
KeyIndex key_index_new(Arena *arena, size_t count, int32_t highest);

static inline uint32_t key_index_slot(const KeyIndex *index, int64_t key) {
  uint32_t slot = (uint32_t)((uint64_t)key * 0x9e3779b97f4a7c15U >> 32) & (index->size - 1);
  while (index->keys[slot] && index->keys[slot] != key) slot = (slot + 1) & (index->size - 1);
  return slot;
}

static inline uint32_t key_index_find(const KeyIndex *index, int64_t key) {
  if (index->keys) return index->positions[key_index_slot(index, key)];
  return (uint64_t)key < index->size ? index->positions[key] : NO_POSITION;
}

void key_index_set(KeyIndex *index, int32_t key, uint32_t position);
