#include "embedded/read/format_1.h"

#include "embedded/index/cells.h"
#include "embedded/index/chunk_write.h"

// Keeps the cells of one column.
typedef struct {
  CellSink sink;
  ColumnId wanted;
  uint32_t row;
  Cells cells;
  Cell unwanted;
} Sieve;

static Cell *sift(CellSink *sink, ColumnId id) {
  Sieve *sieve = (Sieve *)sink;
  Cell *cell = column_id_equal(id, sieve->wanted) ? PUSH(sink->arena, sieve->cells) : &sieve->unwanted;
  *cell = (Cell){.row = sieve->row};
  return cell;
}

static const Chunk *chunk_from_records(Reader *reader, Arena *scratch, ColumnId id, uint32_t number) {
  Snapshot *snapshot = reader->snapshot;
  const Chunk *keys = column_chunk(reader->keys, number);
  if (!keys) return NULL;
  Sieve sieve = {{scratch, &snapshot->collators, sift}, .wanted = id};
  EACH_ROW(row, &keys->present) {
    sieve.row = (uint32_t)row;
    int32_t pk = reader_key(reader, number * CHUNK_ROWS + sieve.row);
    const Entity *entity = record_decode(scratch, reader->type->schema, pk,
                                         stored_record_read(&snapshot->table, reader->type->id, pk), PART_PRICES);
    if (!entity) fail_damaged();
    price_cells(&sieve.sink, scratch, entity);
  }
  if (!sieve.cells.count) return NULL;
  Chunk *chunk = RAW_ARRAY(&snapshot->commit_arena, Chunk, 1);
  chunk_parse(text_copy(&snapshot->commit_arena, chunk_encode(scratch, &sieve.cells, 0)), chunk);
  return chunk;
}

const Column *column_from_records(Reader *reader, ColumnId id) {
  Arena *arena = &reader->snapshot->commit_arena, *scratch = arena_child(reader->source.arena);
  Column *column = NEW(arena, Column);
  *column = (Column){reader->snapshot, 0, reader->chunk_count, NEW_ARRAY(arena, ChunkSlot, reader->chunk_count)};
  for (uint32_t number = 0; number < reader->chunk_count; number++) {
    column->slots[number].parsed = chunk_from_records(reader, scratch, id, number);
    arena_reset(scratch);
  }
  return column;
}
