#include "embedded/read/reader.h"

#include "base/limits.h"

static const Column EMPTY_COLUMN = {0};

static const Column *read_column(Reader *reader, const Key *prefix) {
  Arena *arena = &reader->snapshot->commit_arena;
  Column *column = NEW(arena, Column);
  VECTOR(ChunkSlot) slots = {0};
  EACH_KEY(walk, &reader->snapshot->table, prefix) {
    uint32_t number = (uint32_t)key_number(walk.suffix, 0, 4);
    if (number >= reader->chunk_count) fail_damaged();
    if (!slots.count) column->first = number;
    while (column->first + slots.count < number) *PUSH(reader->source.arena, slots) = (ChunkSlot){0};
    *PUSH(reader->source.arena, slots) = (ChunkSlot){.bytes = walk.value};
  }
  column->arena = arena;
  column->count = (uint32_t)slots.count;
  column->slots = arena_copy(arena, slots.items, slots.count * sizeof *slots.items);
  return column;
}

const Column *reader_column(Reader *reader, ColumnId id) {
  if (id.name.size > MAX_NAME_BYTES) return &EMPTY_COLUMN;
  Key key;
  key_of_column(&key, reader->type->id, id);
  MapEntry *entry = map_entry(&reader->snapshot->commit_arena, &reader->type->columns, key_text(&key));
  if (!entry->pointer) entry->pointer = (void *)read_column(reader, &key);
  return entry->pointer;
}

ColumnIds reader_list_columns(Reader *reader, ColumnKind kind, uint32_t owner) {
  ColumnIds ids = {0};
  Key from;
  key_of_column(&from, reader->type->id, (ColumnId){.kind = kind, .owner = owner});
  size_t prefix_size = from.size - 5; // up to the owner and the size of the name
  for (;;) {
    Text rest = walk_from(&reader->snapshot->table, &from, prefix_size).suffix;
    if (!rest.data) return ids;
    ColumnId id = {.kind = kind, .owner = (uint32_t)key_number(take_bytes(&rest, 4), 0, 4)};
    if (owner && id.owner != owner) return ids;
    id.name = take_bytes(&rest, key_number(take_bytes(&rest, 1), 0, 1));
    *PUSH(reader->source.arena, ids) = id;
    key_of_column(&from, reader->type->id, id);
    key_add_number(&from, UINT32_MAX, 4);
  }
}

const Chunk *column_parse(const Column *column, ChunkSlot *slot) {
  Chunk *chunk = RAW_ARRAY(column->arena, Chunk, 1);
  chunk_parse(slot->bytes, chunk);
  return slot->parsed = chunk;
}
