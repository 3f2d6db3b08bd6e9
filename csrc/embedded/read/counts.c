#include "embedded/read/counts.h"

#include "embedded/index/vector.h"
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

static void count_values(const Chunk *chunk, const Mask *rows, Histogram *histogram) {
  const Lane lane = chunk->lanes[LANE_VALUE];
  if (chunk->layout == CELLS_BY_ROW && vector_count_buckets(&lane, rows, histogram)) return;
  const Histogram known = *histogram;
  EACH_ROW(row, rows) {
    size_t bucket = histogram_bucket(&known, lane_at(&lane, chunk_cells(chunk, row).first));
    known.counts.items[MIN(bucket, known.counts.count - 1)]++; // the bounds of a damaged lane may lie
  }
}

static Histogram histogram_of(Arena *arena, Numbers values, int64_t buckets) {
  Interval extremes = NO_NUMBERS;
  EACH(value, values)
    if (__builtin_expect(!interval_has(extremes, *value), false))
      extremes = (Interval){MIN(extremes.low, *value), MAX(extremes.high, *value)};
  Histogram histogram = histogram_new(arena, extremes, buckets);
  Mask all;
  memset(&all, 0xff, sizeof all);
  size_t done = 0;
  for (; done + CHUNK_ROWS <= values.count; done += CHUNK_ROWS) {
    Lane lane = lane_of_numbers(values.items + done);
    if (!vector_count_buckets(&lane, &all, &histogram)) break;
  }
  const Histogram known = histogram;
  for (; done < values.count; done++) known.counts.items[histogram_bucket(&known, values.items[done])]++;
  return histogram;
}

Histogram count_buckets(Reader *reader, const RowSet *rows, HistogramRequest request) {
  if (!request.attribute)
    return histogram_of(reader->source.arena, gather_offers(reader, rows, request.all_offers), request.buckets);
  Text language = reader->source.plan->language;
  const Column *column = reader_column(reader, attribute_column(COLUMN_ATTRIBUTE, NULL, request.attribute, language));
  Histogram histogram = histogram_new(reader->source.arena, extremes_of(column, rows), request.buckets);
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = block_cells(column, block, &having);
    if (chunk) count_values(chunk, &having, &histogram);
  }
  return histogram;
}
