#include "embedded/source/counts.h"

#include "embedded/index/vector.h"
#include "embedded/price/offers.h"
#include "embedded/read/variant_set.h"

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
    RowBlock having = *block;
    arena_reset(reader->scratch);
    const int64_t *amounts = offers_resolve(reader, reader->scratch, &having, reader->source.plan->fixed_amounts);
    EACH_ROW(row, &having.mask) values[count++] = amounts[row];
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

// Each value counts once in a row, though its holders may lie in several words.
static void gather_of_variants(Reader *reader, const Column *column, const RowBlock *block, Numbers *values) {
  Mask having;
  const Chunk *chunk = block_cells(column, block, &having);
  if (!chunk) return;
  const Holders holders = holders_of(variant_slots(reader, block->chunk), chunk, LANE_VALUE_SLOT);
  EACH_ROW(row, &having) {
    size_t before = values->count;
    EACH_CELL(cell, chunk, row) {
      int64_t value = lane_at(&chunk->lanes[LANE_VALUE], cell);
      if (holders_among(&holders, cell, block->variants) &&
          (values->count == before || values->items[values->count - 1] != value))
        *PUSH(reader->source.arena, *values) = value;
    }
  }
}

static Numbers gather_values(Reader *reader, const RowSet *rows, const Column *of_all, const Column *of_some) {
  size_t room = row_set_size(rows);
  Numbers values = {RAW_ARRAY(reader->source.arena, int64_t, room), 0, room};
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = block_cells(of_all, block, &having);
    if (chunk)
      EACH_ROW(row, &having)
        *PUSH(reader->source.arena, values) = lane_at(&chunk->lanes[LANE_VALUE], chunk_cells(chunk, row).first);
    gather_of_variants(reader, of_some, block, &values);
  }
  return values;
}

static Histogram histogram_of_column(Arena *arena, const RowSet *rows, const Column *column, int64_t buckets) {
  Histogram histogram = histogram_new(arena, extremes_of(column, rows), buckets);
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = block_cells(column, block, &having);
    if (chunk) count_values(chunk, &having, &histogram);
  }
  return histogram;
}

Histogram count_buckets(Reader *reader, const RowSet *rows, HistogramRequest request) {
  Arena *arena = reader->source.arena;
  Numbers values;
  if (request.attribute) {
    ColumnId id = attribute_column(COLUMN_ATTRIBUTE, NULL, request.attribute, reader->source.plan->language);
    const Column *of_all = reader_column(reader, id), *of_some = reader_column(reader, variant_column(id));
    if (!of_some->count && !request.equal_counts) return histogram_of_column(arena, rows, of_all, request.buckets);
    values = gather_values(reader, rows, of_all, of_some);
  } else {
    values = gather_offers(reader, rows, request.all_offers);
  }
  return (request.equal_counts ? histogram_of_equal_counts : histogram_of)(arena, values, request.buckets);
}
