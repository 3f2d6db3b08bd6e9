// What one query reads: the queried type in a snapshot, and its columns.
#pragma once

#include "base/deadline.h"
#include "embedded/index/chunk.h"
#include "embedded/index/column_id.h"
#include "embedded/index/postings.h"
#include "embedded/read/row_set.h"
#include "embedded/read/snapshot.h"
#include "query/source.h"

typedef struct {
  Entry stored;
  const Chunk *parsed;
} ChunkSlot;

// A chunk is verified and parsed when it is first used.
typedef struct {
  Snapshot *snapshot;
  uint32_t first, count; // the chunks that `slots` stands for
  ChunkSlot *slots;
} Column;

typedef struct {
  Source source;
  Arena *scratch; // for the work on one chunk
  Snapshot *snapshot;
  StoredType *type;
  uint32_t chunk_count;
  const Column *keys, *variants;
  struct PriceColumns *prices;
} Reader;

// One that is not stored is empty.
const Column *reader_column(Reader *reader, ColumnId id);

// The columns of a kind that are stored, and belong to `owner` unless that is 0.
typedef VECTOR(ColumnId) ColumnIds;
ColumnIds reader_list_columns(Reader *reader, ColumnKind kind, uint32_t owner);

const Chunk *column_parse(const Column *column, ChunkSlot *slot);

// NULL if it has no cells there.
static inline const Chunk *column_chunk(const Column *column, uint32_t number) {
  if (number - column->first >= column->count) return NULL;
  ChunkSlot *slot = &column->slots[number - column->first];
  return slot->parsed || !slot->stored.key.data ? slot->parsed : column_parse(column, slot);
}

// The rows of a block that have cells in a column. NULL if there are none.
static inline const Chunk *block_cells(const Column *column, const RowBlock *block, Mask *having) {
  deadline_spend(WORK_OF_A_CHUNK);
  const Chunk *chunk = column_chunk(column, block->chunk);
  *having = block->mask;
  if (chunk) mask_keep(having, &chunk->present);
  return chunk;
}

typedef struct {
  int32_t target;
  uint32_t segment;
  Text rows;
} Posting;

typedef VECTOR(Posting) Postings;

// Those of one target, or given 0 of all.
const Postings *reader_postings(Reader *reader, const Field *reference, int32_t target);

static inline size_t reader_segment_count(const Reader *reader) {
  return (reader->chunk_count + REFERENCE_SEGMENT_CHUNKS - 1) / REFERENCE_SEGMENT_CHUNKS;
}

// Those of the keys that are stored.
RowSet reader_rows_of(Reader *reader, const Numbers *keys);

// Of a row that is in use.
static inline int32_t reader_key(const Reader *reader, uint32_t row) {
  const Chunk *keys = column_chunk(reader->keys, row / CHUNK_ROWS);
  return (int32_t)lane_at(&keys->lanes[LANE_VALUE], chunk_cells(keys, row % CHUNK_ROWS).first);
}
