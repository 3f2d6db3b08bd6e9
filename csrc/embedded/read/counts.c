#include "embedded/read/counts.h"

#include "embedded/read/offers.h"

// Most rows have one node. Those with several are set aside, so that the first loop has no branch for them.
void count_nodes(Reader *reader, const RowSet *rows, const Field *reference, NodeTally *tally) {
  const Column *column = reference ? reader_column(reader, target_column(reference)) : reader->keys;
  Numbers keys = {0};
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = block_cells(column, block, &having);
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
    const Chunk *chunk = block_cells(column, block, &having);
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
    const Chunk *chunk = block_cells(column, block, &having);
    if (!mask_is_empty(&having) && chunk)
      WITH_KNOWN_WIDTH(&chunk->lanes[LANE_VALUE], count_rows, chunk, &having, histogram)
  }
  return histogram;
}
