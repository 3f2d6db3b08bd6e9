// Facets are counted in one pass over the matching rows, or where they are few, over each one's postings.
#include "embedded/read/facet_counts.h"

#include "embedded/index/postings.h"

// About the nanoseconds that each takes.
enum { COST_OF_A_POSTING = 60, COST_OF_A_CHUNK = 60, COST_OF_A_ROW = 3, CELLS_IN_A_NANOSECOND = 2 };

// The cells of some rows, side by side. A row's are copied in whole blocks, so that their number seldom makes a branch.
static size_t pick_cells(Arena *scratch, const Chunk *chunk, const Mask *rows, Lane *lane) {
  enum { BLOCK = 32 };
  _Static_assert((int)BLOCK <= (int)LANE_SLACK, "a block may reach past the lane");
  const Lane starts = chunk->starts;
  const char *from = lane->distances;
  char *picked = arena_alloc(scratch, chunk->count * lane->width + BLOCK);
  size_t count = 0, width = lane->width;
  EACH_ROW(row, rows) {
    size_t rank = chunk_rank(chunk, row), first = lane_distance(&starts, rank), end = lane_distance(&starts, rank + 1);
    size_t copied = 0;
    do memcpy(picked + count * width + copied, from + first * width + copied, BLOCK);
    while ((copied += BLOCK) < (end - first) * width);
    count += end - first;
  }
  lane->distances = picked;
  return count;
}

INLINE void count_each(const Lane *lane, size_t count, uint32_t *restrict counts) {
#pragma GCC unroll 4
  for (size_t cell = 0; cell < count; cell++) counts[lane_distance(lane, cell)]++;
}

// `counts` is indexed by distance.
static void count_distances(Arena *scratch, const Chunk *chunk, const Mask *rows, uint32_t *restrict counts) {
  Lane targets = chunk->lanes[LANE_VALUE];
  if (chunk->layout == CELLS_BY_ROW) {
    EACH_ROW(row, rows) counts[lane_distance(&targets, row)]++;
  } else if (mask_covers(rows, &chunk->present)) {
    WITH_KNOWN_WIDTH(&targets, count_each, chunk->count, counts)
  } else if (chunk->layout == CELLS_BY_RANK) {
    EACH_ROW(row, rows) counts[lane_distance(&targets, chunk_rank(chunk, row))]++;
  } else {
    size_t count = pick_cells(scratch, chunk, rows, &targets);
    WITH_KNOWN_WIDTH(&targets, count_each, count, counts)
  }
}

static void count_by_rows(Reader *reader, const RowSet *rows, const Column *column, const FacetList *list,
                          uint32_t *counts) {
  const KeyIndex *index = &list->index;
  uint32_t *by_slot = NEW_ARRAY(reader->source.arena, uint32_t, index->size);
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = block_cells(column, block, &having);
    if (!chunk) continue;
    const Lane *targets = &chunk->lanes[LANE_VALUE];
    if (index->keys) {
      EACH_ROW(row, &having)
        EACH_CELL(cell, chunk, row) by_slot[key_index_slot(index, lane_at(targets, cell))]++;
    } else {
      if (targets->bounds.low < 1 || targets->bounds.high >= index->size) fail_damaged();
      arena_reset(reader->scratch);
      count_distances(reader->scratch, chunk, &having, by_slot + targets->bounds.low);
    }
  }
  for (size_t i = 0; i < list->facets.count; i++) {
    int32_t pk = list->facets.items[i].pk;
    counts[i] = by_slot[index->keys ? key_index_slot(index, pk) : (uint32_t)pk];
  }
}

static size_t span_count(const Reader *reader) {
  return (reader->chunk_count + SPAN_CHUNKS - 1) / SPAN_CHUNKS;
}

static void count_by_postings(Reader *reader, const RowSet *rows, const Field *reference, const FacetList *list,
                              uint32_t *counts) {
  arena_reset(reader->scratch);
  Span *spans = NEW_ARRAY(reader->scratch, Span, span_count(reader));
  EACH(block, *rows) spans[block->chunk / SPAN_CHUNKS].chunks[block->chunk % SPAN_CHUNKS] = block->mask;
  Key prefix;
  key_of_postings(&prefix, reader->type->id, reference->id);
  EACH_KEY(walk, &reader->snapshot->table, &prefix) {
    uint32_t position = key_index_find(&list->index, (int64_t)key_number(walk.suffix, 0, 4));
    size_t span = key_number(walk.suffix, 4, 4);
    if (position == NO_POSITION || span >= span_count(reader)) fail_damaged();
    counts[position] += posting_count_in(walk.value, &spans[span]);
  }
}

// One chunk tells how many facets a row has.
static size_t cost_by_rows(const RowSet *rows, const Column *column) {
  const Chunk *sample = column_chunk(column, rows->items[0].chunk);
  size_t size = row_set_size(rows), cells = sample ? size * sample->count / CHUNK_ROWS : 0;
  return rows->count * COST_OF_A_CHUNK + size * COST_OF_A_ROW + cells / CELLS_IN_A_NANOSECOND;
}

const uint32_t *count_facets(Reader *reader, const RowSet *rows, const Field *reference) {
  const FacetList *list = snapshot_facets(reader->snapshot, reader->type, reference);
  const Column *column = reader_column(reader, target_column(reference));
  uint32_t *counts = NEW_ARRAY(reader->source.arena, uint32_t, list->facets.count);
  if (rows->count && list->facets.count * span_count(reader) * COST_OF_A_POSTING < cost_by_rows(rows, column))
    count_by_postings(reader, rows, reference, list, counts);
  else
    count_by_rows(reader, rows, column, list, counts);
  return counts;
}
