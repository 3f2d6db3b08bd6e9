// Finds an entity's row by its key. It is stored like a column, whose rows are the keys and whose values are rows.
#pragma once

#include "embedded/index/known_chunks.h"
#include "embedded/store/layout.h"

#define NO_ROW UINT32_MAX

// Start with the first four members. It keeps what it has read, so it is of no use after an update.
typedef struct {
  Table *table;
  Arena *arena;
  KnownChunks *known;
  uint32_t type;
  Map chunks;
} RowDirectory;

// NO_ROW if there is no such entity.
uint32_t row_directory_find(RowDirectory *directory, int32_t pk);

// As stored_record_read, but it remembers where each record lies, and that it is sound.
Record row_directory_record(RowDirectory *directory, int32_t pk);

// Has the processor fetch a record whose place is remembered.
void row_directory_prefetch(RowDirectory *directory, int32_t pk);

// An entity's row before a commit and after it. Either may be NO_ROW.
typedef struct {
  int32_t pk;
  uint32_t from, to;
} Move;

typedef VECTOR(Move) Moves; // by key

void row_directory_update(Table *table, Arena *scratch, uint32_t type, const Moves *moves);
