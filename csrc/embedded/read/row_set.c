#include "embedded/read/row_set.h"

static int block_order(const void *a, const void *b) {
  return COMPARE(((const RowBlock *)a)->chunk, ((const RowBlock *)b)->chunk);
}

void row_set_tidy(RowSet *set) {
  size_t kept = 1;
  while (kept < set->count && set->items[kept - 1].chunk < set->items[kept].chunk) kept++;
  if (kept >= set->count) return;
  SORT(*set, block_order);
  kept = 0;
  EACH(block, *set) {
    if (kept && set->items[kept - 1].chunk == block->chunk)
      mask_add(&set->items[kept - 1].mask, &block->mask);
    else
      set->items[kept++] = *block;
  }
  set->count = kept;
}

static int row_order(const void *a, const void *b) {
  return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

RowSet row_set_of(Arena *arena, Rows rows) {
  SORT(rows, row_order);
  RowSet set = {0};
  EACH(row, rows) row_set_add(arena, &set, *row);
  return set;
}

size_t row_set_size(const RowSet *set) {
  size_t size = 0;
  EACH(block, *set) {
    assert(block == set->items || block[-1].chunk < block->chunk); // so no row counts twice
    size += mask_count(&block->mask);
  }
  return size;
}

const RowBlock *row_set_from(const RowSet *set, uint32_t chunk) {
  size_t low = 0, high = set->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    assert(middle == low || set->items[low].chunk < set->items[middle].chunk);
    if (set->items[middle].chunk < chunk)
      low = middle + 1;
    else
      high = middle;
  }
  return low < set->count ? &set->items[low] : NULL;
}

const RowBlock *row_set_block(const RowSet *set, uint32_t chunk) {
  static const RowBlock empty = {0};
  const RowBlock *block = row_set_from(set, chunk);
  return block && block->chunk == chunk ? block : &empty;
}
