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

const Chunk *chunk_from_records(Snapshot *snapshot, const StoredType *type, Arena *scratch, ColumnId id,
                                const Chunk *keys) {
  Sieve sieve = {{scratch, &snapshot->collators, sift}, .wanted = id};
  EACH_ROW(row, &keys->present) {
    sieve.row = (uint32_t)row;
    int32_t pk = (int32_t)lane_at(&keys->lanes[LANE_VALUE], chunk_cells(keys, row).first);
    const Entity *entity =
        record_decode(scratch, type->schema, pk, stored_record_read(&snapshot->table, type->id, pk), PART_PRICES);
    if (!entity) fail_damaged();
    price_cells(&sieve.sink, scratch, entity);
  }
  if (!sieve.cells.count) return NULL;
  Chunk *chunk = RAW_ARRAY(&snapshot->commit_arena, Chunk, 1);
  chunk_parse(text_copy(&snapshot->commit_arena, chunk_encode(scratch, &sieve.cells, 0)), chunk);
  return chunk;
}
