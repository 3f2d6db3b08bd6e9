// Brings the columns and postings of one type in line with a commit, a chunk at a time. Only chunks whose cells differ
// are written.
#pragma once

#include "base/collation.h"
#include "embedded/index/row_directory.h"

typedef struct {
  Table *before; // the catalog as the transaction found it, which has the records that are indexed
  Table *table;  // has their new records
  uint32_t type;
  const Schema *schema;
  Collators *collators;
} Indexer;

void indexer_apply(const Indexer *indexer, Arena *scratch, const Moves *moves);
