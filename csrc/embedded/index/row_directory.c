#include "embedded/index/row_directory.h"

// Format 1 has no directory: each record begins with its row.
static uint32_t row_in_record(const RowDirectory *directory, int32_t pk) {
  Key key;
  key_of_number(&key, directory->type, KEY_RECORD, (uint32_t)pk);
  Text value = table_get(directory->table, &key);
  return value.data ? (uint32_t)take_varint(&value) : NO_ROW;
}

static const Chunk *chunk_of(RowDirectory *directory, uint32_t number) {
  const MapEntry *known = map_find_number(&directory->chunks, number);
  if (known) return known->pointer;
  Key key;
  key_of_number(&key, directory->type, KEY_ROWS, number);
  Text stored = table_get(directory->table, &key);
  if (!stored.data) return NULL;
  Chunk *chunk = RAW_ARRAY(directory->arena, Chunk, 1);
  chunk_parse(stored, chunk);
  return map_number_entry(directory->arena, &directory->chunks, number)->pointer = chunk;
}

uint32_t row_directory_find(RowDirectory *directory, int32_t pk) {
  if (directory->table->is_format_1) return row_in_record(directory, pk);
  const Chunk *chunk = chunk_of(directory, (uint32_t)pk / CHUNK_ROWS);
  size_t at = (uint32_t)pk % CHUNK_ROWS;
  if (!chunk || !bit_get(chunk->present.words, at)) return NO_ROW;
  return (uint32_t)lane_at(&chunk->lanes[0], chunk_cells(chunk, at).first);
}

void row_directory_update(Table *table, Arena *scratch, uint32_t type, const Moves *moves) {
  Arena *brief = arena_child(scratch);
  for (size_t at = 0; at < moves->count; arena_reset(brief)) {
    uint32_t number = (uint32_t)moves->items[at].pk / CHUNK_ROWS;
    Mask moved = {0};
    Cells added = {0};
    for (; at < moves->count && (uint32_t)moves->items[at].pk / CHUNK_ROWS == number; at++) {
      Move move = moves->items[at];
      if (move.from == move.to) continue;
      bit_set(moved.words, (uint32_t)move.pk % CHUNK_ROWS);
      if (move.to != NO_ROW) *PUSH(brief, added) = (Cell){(uint32_t)move.pk % CHUNK_ROWS, .lanes = {move.to}};
    }
    if (mask_is_empty(&moved)) continue;
    Key key;
    key_of_number(&key, type, KEY_ROWS, number);
    Cells cells = chunk_merge(brief, table_get(table, &key), &moved, &added);
    if (cells.count)
      table_put(table, &key, chunk_encode(brief, &cells, true));
    else
      table_delete(table, &key);
  }
}
