#include "embedded/index/row_directory.h"

#include "embedded/index/chunk_write.h"

typedef struct {
  const Chunk *rows;
  Text *records; // by cell, once one is read
} KeyChunk;

static KeyChunk *chunk_of(RowDirectory *directory, uint32_t number) {
  const MapEntry *known = map_find_number(&directory->chunks, number);
  if (known) return known->pointer;
  Key key;
  key_of_number(&key, directory->type, KEY_ROWS, number);
  Entry stored = table_find(directory->table, &key);
  if (!stored.key.data) return NULL;
  KeyChunk *chunk = NEW(directory->arena, KeyChunk);
  chunk->rows = known_chunk(directory->known, directory->table, stored);
  return map_number_entry(directory->arena, &directory->chunks, number)->pointer = chunk;
}

// NULL if there is no such entity.
static KeyChunk *find_cell(RowDirectory *directory, int32_t pk, size_t *cell) {
  KeyChunk *chunk = chunk_of(directory, (uint32_t)pk / CHUNK_ROWS);
  if (!chunk || !bit_get(chunk->rows->present.words, (uint32_t)pk % CHUNK_ROWS)) return NULL;
  *cell = chunk_cells(chunk->rows, (uint32_t)pk % CHUNK_ROWS).first;
  return chunk;
}

uint32_t row_directory_find(RowDirectory *directory, int32_t pk) {
  size_t cell;
  const KeyChunk *chunk = find_cell(directory, pk, &cell);
  return chunk ? (uint32_t)lane_at(&chunk->rows->lanes[0], cell) : NO_ROW;
}

Record row_directory_record(RowDirectory *directory, int32_t pk) {
  size_t cell;
  KeyChunk *chunk = find_cell(directory, pk, &cell);
  if (!chunk) return stored_record_read(directory->table, directory->type, pk);
  if (!chunk->records) chunk->records = NEW_ARRAY(directory->arena, Text, chunk->rows->count);
  if (!chunk->records[cell].data) {
    Key key;
    key_of_number(&key, directory->type, KEY_RECORD, (uint32_t)pk);
    chunk->records[cell] = table_get(directory->table, &key);
  }
  return stored_record_of(chunk->records[cell]);
}

void row_directory_prefetch(RowDirectory *directory, int32_t pk) {
  enum { MOST_BYTES = 768, CACHE_LINE = 64 };
  size_t cell;
  const KeyChunk *chunk = find_cell(directory, pk, &cell);
  if (!chunk || !chunk->records) return;
  __builtin_prefetch(chunk->rows->lanes[0].distances + cell * chunk->rows->lanes[0].width);
  Text record = chunk->records[cell];
  for (size_t at = 0; at < MIN(record.size, (size_t)MOST_BYTES); at += CACHE_LINE) __builtin_prefetch(record.data + at);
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
    chunk_update(table, brief, &key, &moved, &added, MAY_FILL);
  }
}
