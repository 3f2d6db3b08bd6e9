// A set of rows, as the chunks that have some.
#pragma once

#include "base/arena.h"
#include "embedded/index/bits.h"

typedef struct {
  Mask mask;
  uint32_t chunk;
  const uint64_t *variants; // those in the set, by slot (variant_set.h), or NULL for all. Other rows' mean nothing
} RowBlock;

typedef VECTOR(RowBlock) RowSet; // by chunk

typedef VECTOR(uint32_t) Rows;

// Rows may come in any order, if the set is tidied afterwards.
static inline void row_set_add(Arena *arena, RowSet *set, uint32_t row) {
  if (!set->count || set->items[set->count - 1].chunk != row / CHUNK_ROWS)
    *PUSH(arena, *set) = (RowBlock){.chunk = row / CHUNK_ROWS};
  bit_set(set->items[set->count - 1].mask.words, row % CHUNK_ROWS);
}

void row_set_tidy(RowSet *set);

// Of rows in any order, which it sorts.
RowSet row_set_of(Arena *arena, Rows rows);

// The first block at or after that chunk, or NULL.
const RowBlock *row_set_from(const RowSet *set, uint32_t chunk);

// An empty block if the set has no rows there.
const RowBlock *row_set_block(const RowSet *set, uint32_t chunk);

size_t row_set_size(const RowSet *set);
