#include "embedded/source/boundaries.h"

// INT64_MAX if the lane has no number from `low` on.
static int64_t lowest_from(const Column *column, size_t lane, int64_t low) {
  int64_t lowest = INT64_MAX;
  for (uint32_t number = column->first; number < column->first + column->count; number++) {
    const Chunk *chunk = column_chunk(column, number);
    if (!chunk || chunk->lanes[lane].bounds.high < low || chunk->lanes[lane].bounds.low >= lowest) continue;
    const Lane numbers = chunk->lanes[lane];
    for (size_t cell = 0; cell < chunk->count; cell++) lowest = lower_from(low, lowest, lane_at(&numbers, cell));
  }
  return lowest;
}

static int64_t next_boundary_of_ranges(const Column *column, int64_t from) {
  int64_t start = lowest_from(column, LANE_VALUE, from + 1), end = lowest_from(column, LANE_RANGE_END, from);
  return start == INT64_MAX ? end : MIN(start - 1, end);
}

int64_t next_boundary(Reader *reader, Clock clock, int64_t from) {
  if (!clock.attribute)
    return lowest_from(reader_column(reader, (ColumnId){.kind = COLUMN_BOUNDARIES}), LANE_VALUE, from);
  ColumnId id = attribute_column(COLUMN_ATTRIBUTE, clock.reference, clock.attribute, reader->source.plan->language);
  int64_t of_all = next_boundary_of_ranges(reader_column(reader, id), from);
  int64_t of_some = next_boundary_of_ranges(reader_column(reader, variant_column(id)), from);
  return MIN(of_all, of_some);
}
