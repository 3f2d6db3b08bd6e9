#include "embedded/read/counts.h"

#include "embedded/read/offers.h"

// The rows of a block that have cells in a column. NULL if there are none.
static const Chunk *cells_of(const Column *column, const RowBlock *block, Mask *having) {
  const Chunk *chunk = column_chunk(column, block->chunk);
  *having = block->mask;
  if (chunk) mask_keep(having, &chunk->present);
  return chunk;
}

// `counts` is indexed by distance.
INLINE void count_distances(const Lane *lane, const Chunk *chunk, const Mask *rows, uint32_t *restrict counts) {
  if (chunk->layout != CELLS_BY_ROW && mask_covers(rows, &chunk->present)) {
    for (size_t cell = 0, end = chunk->count; cell < end; cell++)
      counts[distance_at(lane->distances, lane->width, cell)]++;
  } else if (chunk->layout == CELLS_BY_ROW) {
    EACH_ROW(row, rows) counts[distance_at(lane->distances, lane->width, row)]++;
  } else {
    EACH_ROW(row, rows)
      EACH_CELL(cell, chunk, row) counts[distance_at(lane->distances, lane->width, cell)]++;
  }
}

const uint32_t *count_facets(Reader *reader, const RowSet *rows, const Field *reference) {
  const FacetList *list = snapshot_facets(reader->snapshot, reader->type, reference);
  const KeyIndex *index = &list->index;
  const Column *column = reader_column(reader, target_column(reference));
  uint32_t *counts = NEW_ARRAY(reader->source.arena, uint32_t, list->facets.count);
  arena_reset(reader->scratch);
  uint32_t *by_slot = NEW_ARRAY(reader->scratch, uint32_t, index->size);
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
      WITH_KNOWN_WIDTH(targets, count_distances, chunk, &having, by_slot + targets->bounds.low)
    }
  }
  for (size_t i = 0; i < list->facets.count; i++) {
    int32_t pk = list->facets.items[i].pk;
    counts[i] = by_slot[index->keys ? key_index_slot(index, pk) : (uint32_t)pk];
  }
  return counts;
}

void count_nodes(Reader *reader, const RowSet *rows, const Field *reference, NodeTally *tally) {
  const Column *column = reference ? reader_column(reader, target_column(reference)) : reader->keys;
  Numbers keys = {0};
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = cells_of(column, block, &having);
    if (!chunk) continue;
    const Lane *targets = &chunk->lanes[LANE_VALUE];
    EACH_ROW(row, &having) {
      CellRange cells = chunk_cells(chunk, row);
      if (cells.end == cells.first + 1) {
        tally_one(tally, lane_at(targets, cells.first), 1);
        continue;
      }
      keys.count = 0;
      for (size_t cell = cells.first; cell < cells.end; cell++)
        *PUSH(reader->source.arena, keys) = lane_at(targets, cell);
      tally_several(tally, keys.items, keys.count, 1);
    }
  }
}

static size_t gather_prices(Reader *reader, const RowSet *rows, int64_t *values) {
  size_t count = 0;
  EACH(block, *rows) {
    int64_t amounts[CHUNK_ROWS];
    Mask having = block->mask;
    arena_reset(reader->scratch);
    offers_resolve(reader, reader->scratch, block->chunk, reader->source.plan->fixed_amounts, &having, amounts);
    EACH_ROW(row, &having) values[count++] = amounts[row];
  }
  return count;
}

static size_t gather_values(Reader *reader, const RowSet *rows, const Field *attribute, int64_t *values) {
  Text language = reader->source.plan->language;
  const Column *column = reader_column(reader, attribute_column(COLUMN_ATTRIBUTE, NULL, attribute, language));
  size_t count = 0;
  EACH(block, *rows) {
    Mask having;
    const Chunk *chunk = cells_of(column, block, &having);
    if (chunk)
      EACH_ROW(row, &having) values[count++] = lane_at(&chunk->lanes[LANE_VALUE], chunk_cells(chunk, row).first);
  }
  return count;
}

static Numbers gather(Reader *reader, const RowSet *rows, HistogramRequest request) {
  size_t room = row_set_size(rows) * (request.all_offers ? 2 : 1); // it grows if there are more variants than that
  Numbers values = {RAW_ARRAY(reader->source.arena, int64_t, room), 0, room};
  if (request.attribute) {
    values.count = gather_values(reader, rows, request.attribute, values.items);
  } else if (!request.all_offers) {
    values.count = gather_prices(reader, rows, values.items);
  } else {
    EACH(block, *rows) {
      arena_reset(reader->scratch);
      offers_gather_all(reader, reader->scratch, block, reader->source.plan->fixed_amounts, &values);
    }
  }
  return values;
}

Histogram count_buckets(Reader *reader, const RowSet *rows, HistogramRequest request) {
  Numbers gathered = gather(reader, rows, request);
  const int64_t *values = gathered.items;
  size_t count = gathered.count;
  Interval extremes = NO_NUMBERS;
  for (size_t i = 0; i < count; i++) extremes = (Interval){MIN(extremes.low, values[i]), MAX(extremes.high, values[i])};
  Histogram histogram = histogram_new(reader->source.arena, extremes, request.buckets);
  for (size_t i = 0; i < count; i++) histogram.counts.items[histogram_bucket(&histogram, values[i])]++;
  return histogram;
}
