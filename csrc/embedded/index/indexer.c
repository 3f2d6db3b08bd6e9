#include "embedded/index/indexer.h"

#include "embedded/index/cells.h"
#include "embedded/index/chunk_write.h"
#include "embedded/index/postings.h"

enum { BEFORE, AFTER };

typedef struct ColumnEdit {
  ColumnId id;
  Cells cells[2];
  struct ColumnEdit *follower; // that got the next cell last time; entities are alike, so it is a good guess
} ColumnEdit;

// The changes to one chunk.
typedef struct {
  CellSink sink;
  const Indexer *indexer;
  Map by_key;
  VECTOR(ColumnEdit *) columns;
  ColumnEdit *latest;
  Mask rows;
  uint32_t number, row;
  int side;
} ChunkEdit;

static bool is_column(const ColumnEdit *column, ColumnId id) {
  return column && column_id_equal(column->id, id);
}

static ColumnEdit *find_column(ChunkEdit *edit, ColumnId id) {
  if (is_column(edit->latest, id)) return edit->latest;
  if (edit->latest && is_column(edit->latest->follower, id)) return edit->latest->follower;
  Key key;
  key_of_column(&key, 0, id);
  MapEntry *entry = map_entry(edit->sink.arena, &edit->by_key, key_text(&key));
  if (!entry->pointer) {
    ColumnEdit *column = entry->pointer = NEW(edit->sink.arena, ColumnEdit);
    column->id = (ColumnId){id.kind, id.owner, text_copy(edit->sink.arena, id.name)};
    *PUSH(edit->sink.arena, edit->columns) = column;
  }
  if (edit->latest) edit->latest->follower = entry->pointer;
  return entry->pointer;
}

static Cell *add_cell(CellSink *sink, ColumnId id) {
  ChunkEdit *edit = (ChunkEdit *)sink;
  edit->latest = find_column(edit, id);
  Cell *cell = PUSH(sink->arena, edit->latest->cells[edit->side]);
  *cell = (Cell){.row = edit->row};
  return cell;
}

static bool cells_equal(const Cells *a, const Cells *b) {
  if (a->count != b->count) return false;
  for (size_t i = 0; i < a->count; i++) {
    const Cell *x = &a->items[i], *y = &b->items[i];
    if (x->row != y->row || memcmp(x->lanes, y->lanes, sizeof x->lanes) != 0 || !text_equal(x->text, y->text))
      return false;
  }
  return true;
}

static void write_column(const ChunkEdit *edit, Arena *scratch, const ColumnEdit *column) {
  ColumnKind kind = column->id.kind;
  Key key;
  key_of_chunk(&key, edit->indexer->type, column->id, edit->number);
  chunk_update(edit->indexer->table, scratch, &key, &edit->rows, &column->cells[AFTER],
               (column_has_slots(kind) ? 0 : MAY_FILL) | (kind == COLUMN_TARGET ? WITH_TALLY : 0));
}

static void note_flips(Arena *arena, PostingFlips *flips, uint32_t chunk, const ColumnEdit *column) {
  for (int side = BEFORE; side <= AFTER; side++)
    EACH(cell, column->cells[side])
      *PUSH(arena, *flips) = (PostingFlip){(int32_t)cell->lanes[LANE_VALUE], (uint16_t)column->id.owner,
                                           (uint16_t)(chunk % REFERENCE_SEGMENT_CHUNKS * CHUNK_ROWS + cell->row)};
}

// An entity that leaves a row, or comes to it. One that changes in its place does both.
typedef struct {
  uint32_t row;
  int32_t pk;
  int side;
} RowChange;

typedef VECTOR(RowChange) RowChanges;

static void collect(ChunkEdit *edit, Arena *scratch, const RowChange *change) {
  const Indexer *indexer = edit->indexer;
  Record record =
      stored_record_read(change->side == BEFORE ? indexer->before : indexer->table, indexer->type, change->pk);
  if (!record.bytes.data) fail_damaged();
  // Cells point into the record, and what the transaction has written moves when it writes more.
  if (change->side == AFTER) record.bytes = text_copy(edit->sink.arena, record.bytes);
  edit->row = change->row % CHUNK_ROWS;
  edit->side = change->side;
  bit_set(edit->rows.words, edit->row);
  entity_cells(&edit->sink, scratch, record_decode(scratch, indexer->schema, change->pk, record, ALL_PARTS));
}

static int row_order(const void *a, const void *b) {
  return COMPARE(((const RowChange *)a)->row, ((const RowChange *)b)->row);
}

static RowChanges changes_by_row(Arena *arena, const Moves *moves) {
  RowChanges changes = {RAW_ARRAY(arena, RowChange, 2 * moves->count), 0, 2 * moves->count};
  EACH(move, *moves) {
    if (move->from != NO_ROW) *PUSH(arena, changes) = (RowChange){move->from, move->pk, BEFORE};
    if (move->to != NO_ROW) *PUSH(arena, changes) = (RowChange){move->to, move->pk, AFTER};
  }
  SORT(changes, row_order);
  return changes;
}

void indexer_apply(const Indexer *indexer, Arena *scratch, const Moves *moves) {
  RowChanges changes = changes_by_row(scratch, moves);
  Arena *segment_arena = arena_child(scratch), *chunk_arena = arena_child(scratch), *brief = arena_child(scratch);
  PostingFlips flips = {0};
  for (size_t at = 0; at < changes.count;) {
    ChunkEdit edit = {.sink = {chunk_arena, indexer->collators, add_cell}, .indexer = indexer};
    edit.number = changes.items[at].row / CHUNK_ROWS;
    for (; at < changes.count && changes.items[at].row / CHUNK_ROWS == edit.number; at++) {
      collect(&edit, brief, &changes.items[at]);
      arena_reset(brief);
    }
    EACH(item, edit.columns) {
      const ColumnEdit *column = *item;
      if (cells_equal(&column->cells[BEFORE], &column->cells[AFTER])) continue;
      write_column(&edit, brief, column);
      arena_reset(brief);
      if (column->id.kind == COLUMN_TARGET) note_flips(segment_arena, &flips, edit.number, column);
    }
    arena_reset(chunk_arena);

    uint32_t segment = edit.number / REFERENCE_SEGMENT_CHUNKS;
    if (at < changes.count && changes.items[at].row / REFERENCE_SEGMENT_ROWS == segment) continue;
    postings_apply(indexer->table, segment_arena, indexer->type, segment, &flips);
    flips = (PostingFlips){0};
    arena_reset(segment_arena);
  }
}
