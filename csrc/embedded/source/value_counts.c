#include "embedded/source/value_counts.h"

#include "base/deadline.h"
#include "embedded/read/variant_set.h"

typedef struct {
  Reader *reader;
  Type type;
  Map counts; // a ValueCount by the value's identity
} Tally;

// A value as one chunk has it.
typedef struct {
  ValueCount *counted;
  size_t last_row; // a row may have it in several cells, and counts once
} Seen;

static Seen *see(Tally *tally, const Chunk *chunk, int64_t stored) {
  Arena *arena = tally->reader->source.arena, *scratch = tally->reader->scratch;
  deadline_spend(WORK_OF_A_STEP);
  Value value = {.point = {.number = stored}};
  if (type_is_text(tally->type)) value.text = chunk_text(chunk, (size_t)stored);
  MapEntry *entry = map_entry(arena, &tally->counts, value_identity(scratch, tally->type, &value));
  if (!entry->pointer) entry->pointer = arena_copy(arena, &(ValueCount){value, 0}, sizeof(ValueCount));
  return arena_copy(scratch, &(Seen){entry->pointer, CHUNK_ROWS}, sizeof(Seen));
}

static void count_block(Tally *tally, const Column *column, const RowBlock *block, bool of_variants) {
  Mask having;
  const Chunk *chunk = block_cells(column, block, &having);
  if (!chunk) return;
  Reader *reader = tally->reader;
  Holders holders =
      of_variants ? holders_of(variant_slots(reader, block->chunk), chunk, LANE_VALUE_SLOT) : (Holders){0};
  arena_reset(reader->scratch);
  Map seen = {0};
  EACH_ROW(row, &having)
    EACH_CELL(cell, chunk, row) {
      if (of_variants && !holders_among(&holders, cell, block->variants)) continue;
      int64_t stored = lane_at(&chunk->lanes[LANE_VALUE], cell);
      MapEntry *entry = map_number_entry(reader->scratch, &seen, (uint64_t)stored);
      if (!entry->pointer) entry->pointer = see(tally, chunk, stored);
      Seen *value = entry->pointer;
      value->counted->count += value->last_row != row;
      value->last_row = row;
    }
}

ValueCounts count_attribute_values(Reader *reader, const RowSet *rows, const Field *attribute) {
  ColumnId id = attribute_column(COLUMN_ATTRIBUTE, NULL, attribute, reader->source.plan->language);
  const Column *of_all = reader_column(reader, id), *of_some = reader_column(reader, variant_column(id));
  Tally tally = {reader, .type = attribute->type};
  EACH(block, *rows) {
    count_block(&tally, of_all, block, false);
    count_block(&tally, of_some, block, true);
  }
  ValueCounts counts = {0};
  EACH_ENTRY(entry, tally.counts) *PUSH(reader->source.arena, counts) = *(ValueCount *)entry->pointer;
  return counts;
}
