#include "embedded/source/distinct.h"

#include "base/deadline.h"
#include "embedded/source/sort.h"

enum { SORTED_AT_FIRST = 8, SORTED_GROWTH = 8 };

typedef struct {
  Arena *arena;
  VECTOR(const Column *) columns;
  Buffer identity;
  Map seen;
} Combinations;

// Whether the row's combination was not seen before.
static bool is_new(Combinations *combinations, uint32_t row) {
  deadline_spend(WORK_OF_A_STEP);
  Buffer *identity = &combinations->identity;
  identity->size = 0;
  EACH(column, combinations->columns) {
    const Chunk *chunk = column_chunk(*column, row / CHUNK_ROWS);
    bool is_present = chunk && bit_get(chunk->present.words, row % CHUNK_ROWS);
    buffer_byte(identity, (char)is_present);
    if (!is_present) continue;
    size_t cell = chunk_cells(chunk, row % CHUNK_ROWS).first;
    int64_t value = lane_at(&chunk->lanes[LANE_VALUE], cell);
    if (chunk->text_count) {
      buffer_sized(identity, chunk_text(chunk, (size_t)value));
    } else {
      buffer_signed(identity, value);
      buffer_signed(identity, lane_at(&chunk->lanes[LANE_RANGE_END], cell));
    }
  }
  return !map_entry(combinations->arena, &combinations->seen, buffer_view(identity))->number++;
}

Rows distinct_rows(Reader *reader, const RowSet *rows, const Orderings *order, size_t first, size_t end,
                   size_t *total) {
  Arena *arena = reader->source.arena;
  const Plan *plan = reader->source.plan;
  Combinations combinations = {.arena = arena, .identity = {.arena = arena}};
  EACH(attribute, plan->distinct) {
    const Column *column = reader_column(reader, attribute_column(COLUMN_ATTRIBUTE, NULL, *attribute, plan->language));
    *PUSH(arena, combinations.columns) = column;
  }
  EACH(block, *rows)
    EACH_ROW(row, &block->mask) is_new(&combinations, block->chunk * CHUNK_ROWS + (uint32_t)row);
  *total = combinations.seen.count;
  end = MIN(end, *total);

  // Sorts ever longer stretches of the rows, until they hold enough combinations.
  combinations.seen = (Map){0};
  Rows page = {0};
  for (size_t from = 0, to = end * SORTED_AT_FIRST; first < end && combinations.seen.count < end;
       from = to, to *= SORTED_GROWTH) {
    Rows sorted = sort_rows(reader, rows, order, from, to);
    EACH(row, sorted)
      if (combinations.seen.count < end && is_new(&combinations, *row) && combinations.seen.count > first)
        *PUSH(arena, page) = *row;
  }
  return page;
}
