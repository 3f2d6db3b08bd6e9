#include "embedded/write/indexer.h"

#include "embedded/index/cells.h"
#include "embedded/index/postings.h"
#include "embedded/index/unique.h"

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
  return column && column->id.kind == id.kind && column->id.owner == id.owner && text_equal(column->id.name, id.name);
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

// The stored cells of the rows that are not `replaced`, and the added ones.
static Cells merge(Arena *arena, Text stored, const Mask *replaced, const Cells *added) {
  if (!stored.data) return *added;
  Chunk chunk;
  chunk_parse(stored, &chunk);
  Cells old = chunk_decode(arena, &chunk);
  Cells merged = {RAW_ARRAY(arena, Cell, old.count + added->count), 0, old.count + added->count};
  size_t next = 0;
  EACH(cell, old) {
    while (next < added->count && added->items[next].row < cell->row)
      merged.items[merged.count++] = added->items[next++];
    if (!bit_get(replaced->words, cell->row)) merged.items[merged.count++] = *cell;
  }
  while (next < added->count) merged.items[merged.count++] = added->items[next++];
  return merged;
}

static void write_column(const ChunkEdit *edit, Arena *scratch, const ColumnEdit *column) {
  Table *table = edit->indexer->table;
  Key key;
  key_of_column(&key, edit->indexer->type, column->id);
  key_add_number(&key, edit->number, 4);
  Cells cells = merge(scratch, table_get(table, &key), &edit->rows, &column->cells[AFTER]);
  if (cells.count)
    table_put(table, &key, chunk_encode(scratch, &cells, !column_has_slots(column->id.kind)));
  else
    table_delete(table, &key);
}

static void note_flips(Arena *arena, PostingFlips *flips, uint32_t chunk, const ColumnEdit *column) {
  for (int side = BEFORE; side <= AFTER; side++)
    EACH(cell, column->cells[side])
      *PUSH(arena, *flips) = (PostingFlip){(int32_t)cell->lanes[LANE_VALUE], (uint16_t)column->id.owner,
                                           (uint16_t)(chunk % SPAN_CHUNKS * CHUNK_ROWS + cell->row)};
}

static void collect(ChunkEdit *edit, Arena *scratch, const RowChange *change) {
  const Indexer *indexer = edit->indexer;
  const Entity *entities[] = {record_decode(scratch, indexer->schema, change->pk, change->before, ALL_PARTS),
                              record_decode(scratch, indexer->schema, change->pk, change->after, ALL_PARTS)};
  edit->row = change->row % CHUNK_ROWS;
  bit_set(edit->rows.words, edit->row);
  for (edit->side = BEFORE; edit->side <= AFTER; edit->side++)
    if (entities[edit->side]) entity_cells(&edit->sink, scratch, entities[edit->side]);
  unique_update(indexer->table, scratch, indexer->type, change->row, entities[BEFORE], entities[AFTER], indexer->keep,
                indexer->contested);
}

static int row_order(const void *a, const void *b) {
  return COMPARE(((const RowChange *)a)->row, ((const RowChange *)b)->row);
}

void indexer_apply(const Indexer *indexer, Arena *scratch, RowChanges changes) {
  SORT(changes, row_order);
  Arena *span_arena = arena_child(scratch), *chunk_arena = arena_child(scratch), *brief = arena_child(scratch);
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
      bool stale = indexer->rewrite_collation && column->id.kind == COLUMN_COLLATION;
      if (!stale && cells_equal(&column->cells[BEFORE], &column->cells[AFTER])) continue;
      write_column(&edit, brief, column);
      arena_reset(brief);
      if (column->id.kind == COLUMN_TARGET) note_flips(span_arena, &flips, edit.number, column);
    }
    arena_reset(chunk_arena);

    uint32_t span = edit.number / SPAN_CHUNKS;
    if (at < changes.count && changes.items[at].row / SPAN_ROWS == span) continue;
    postings_apply(indexer->table, span_arena, indexer->type, span, &flips);
    flips = (PostingFlips){0};
    arena_reset(span_arena);
  }
}
