#include "embedded/read/counts.h"

#include "embedded/read/offers.h"

// The rows of a block that have cells in a column. NULL if there are none.
static const Chunk *cells_of(const Column *column, const RowBlock *block, Mask *having) {
  const Chunk *chunk = column_chunk(column, block->chunk);
  *having = block->mask;
  if (chunk) mask_keep(having, &chunk->present);
  return chunk;
}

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

const uint32_t *count_facets(Reader *reader, const RowSet *rows, const Field *reference) {
  const FacetList *list = snapshot_facets(reader->snapshot, reader->type, reference);
  const KeyIndex *index = &list->index;
  const Column *column = reader_column(reader, target_column(reference));
  uint32_t *counts = NEW_ARRAY(reader->source.arena, uint32_t, list->facets.count);
  uint32_t *by_slot = NEW_ARRAY(reader->source.arena, uint32_t, index->size);
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = cells_of(column, block, &having);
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
  return counts;
}

// Most rows have one node. Those with several are set aside, so that the first loop has no branch for them.
void count_nodes(Reader *reader, const RowSet *rows, const Field *reference, NodeTally *tally) {
  const Column *column = reference ? reader_column(reader, target_column(reference)) : reader->keys;
  Numbers keys = {0};
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = cells_of(column, block, &having);
    if (!chunk) continue;
    const Lane targets = chunk->lanes[LANE_VALUE];
    CellRange several[CHUNK_ROWS + 1];
    size_t count = 0;
    EACH_ROW(row, &having) {
      CellRange cells = several[count] = chunk_cells(chunk, row);
      bool is_single = cells.end == cells.first + 1;
      tally_one(tally, lane_at(&targets, cells.first), is_single);
      count += !is_single;
    }
    for (size_t i = 0; i < count; i++) {
      keys.count = 0;
      for (size_t cell = several[i].first; cell < several[i].end; cell++)
        *PUSH(reader->source.arena, keys) = lane_at(&targets, cell);
      tally_several(tally, keys.items, keys.count, 1);
    }
  }
}

static size_t gather_prices(Reader *reader, const RowSet *rows, int64_t *values) {
  size_t count = 0;
  EACH(block, *rows) {
    Mask having = block->mask;
    arena_reset(reader->scratch);
    const int64_t *amounts =
        offers_resolve(reader, reader->scratch, block->chunk, reader->source.plan->fixed_amounts, &having);
    EACH_ROW(row, &having) values[count++] = amounts[row];
  }
  return count;
}

static Numbers gather_offers(Reader *reader, const RowSet *rows, bool all) {
  size_t room = row_set_size(rows) * (all ? 2 : 1); // it grows if there are more variants than that
  Numbers values = {RAW_ARRAY(reader->source.arena, int64_t, room), 0, room};
  if (!all) {
    values.count = gather_prices(reader, rows, values.items);
    return values;
  }
  EACH(block, *rows) {
    arena_reset(reader->scratch);
    offers_gather_all(reader, reader->scratch, block, reader->source.plan->fixed_amounts, &values);
  }
  return values;
}

// A chunk's bounds mostly tell that it has nothing to add.
static Interval extremes_of(const Column *column, const RowSet *rows) {
  Interval extremes = NO_NUMBERS;
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = cells_of(column, block, &having);
    if (!chunk) continue;
    const Lane lane = chunk->lanes[LANE_VALUE];
    if (interval_has(extremes, lane.bounds.low) && interval_has(extremes, lane.bounds.high)) continue;
    EACH_ROW(row, &having) {
      int64_t value = lane_at(&lane, chunk_cells(chunk, row).first);
      extremes = (Interval){MIN(extremes.low, value), MAX(extremes.high, value)};
    }
  }
  return extremes;
}

// A value that is not one of the histogram's gets some bucket.
INLINE size_t bucket_at(const Histogram *histogram, const Lane *lane, size_t cell) {
  size_t bucket = histogram_bucket(histogram, lane_at(lane, cell));
  return MIN(bucket, histogram->counts.count - 1);
}

// Where most cells count, it is quicker to count all straight through, and take the others back.
INLINE void count_rows(const Lane *lane, const Chunk *chunk, const Mask *rows, const Histogram histogram) {
  int64_t *restrict counts = histogram.counts.items;
  if (chunk->layout != CELLS_BY_ROW || !histogram.reciprocal || mask_count(rows) < chunk->count / 4 * 3) {
    EACH_ROW(row, rows) counts[bucket_at(&histogram, lane, chunk_cells(chunk, row).first)]++;
    return;
  }
  size_t count = chunk->count;
#pragma GCC unroll 4
  for (size_t row = 0; row < count; row++) counts[bucket_at(&histogram, lane, row)]++;
  Mask others;
  EACH_WORD(i) others.words[i] = ~rows->words[i];
  EACH_ROW(row, &others)
    if (row < count) counts[bucket_at(&histogram, lane, row)]--;
}

Histogram count_buckets(Reader *reader, const RowSet *rows, HistogramRequest request) {
  if (!request.attribute) {
    Numbers offers = gather_offers(reader, rows, request.all_offers);
    return histogram_of(reader->source.arena, &offers, request.buckets);
  }
  Text language = reader->source.plan->language;
  const Column *column = reader_column(reader, attribute_column(COLUMN_ATTRIBUTE, NULL, request.attribute, language));
  Histogram histogram = histogram_new(reader->source.arena, extremes_of(column, rows), request.buckets);
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = cells_of(column, block, &having);
    if (!mask_is_empty(&having) && chunk)
      WITH_KNOWN_WIDTH(&chunk->lanes[LANE_VALUE], count_rows, chunk, &having, histogram)
  }
  return histogram;
}
