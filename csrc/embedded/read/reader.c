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
    *PUSH(reader->source.arena, slots) = (ChunkSlot){.stored = walk.entry};
  }
  column->snapshot = reader->snapshot;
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
  return slot->parsed = known_chunk(&column->snapshot->chunks, &column->snapshot->table, slot->stored);
}

const Postings *reader_postings(Reader *reader, const Field *reference, int32_t target) {
  static const Postings none = {0};
  Arena *arena = &reader->snapshot->commit_arena;
  uint64_t name = (uint64_t)reference->id << 32 | (uint32_t)target;
  const MapEntry *known = map_find_number(&reader->type->postings, name);
  if (known) return known->pointer;
  Key prefix;
  key_of_postings(&prefix, reader->type->id, reference->id);
  size_t target_at = prefix.size;
  if (target) key_add_number(&prefix, (uint32_t)target, 4);
  Postings postings = {0};
  EACH_KEY(walk, &reader->snapshot->table, &prefix) {
    Posting posting = {(int32_t)key_number(walk.entry.key, target_at, 4),
                       (uint32_t)key_number(walk.entry.key, target_at + 4, 4), walk_value(&walk)};
    if (posting.segment >= reader_segment_count(reader)) fail_damaged();
    *PUSH(reader->source.arena, postings) = posting;
  }
  postings.items = arena_copy(arena, postings.items, postings.count * sizeof *postings.items);
  postings.capacity = postings.count;
  const Postings *kept = postings.count ? arena_copy(arena, &postings, sizeof postings) : &none;
  return map_number_entry(arena, &reader->type->postings, name)->pointer = (void *)kept;
}

RowSet reader_rows_of(Reader *reader, const Numbers *keys) {
  Rows rows = {0};
  EACH(key, *keys) {
    uint32_t row = *key > 0 ? row_directory_find(&reader->type->directory, (int32_t)*key) : NO_ROW;
    if (row != NO_ROW) *PUSH(reader->source.arena, rows) = row;
  }
  return row_set_of(reader->source.arena, rows);
}
