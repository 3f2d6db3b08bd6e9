// Brings the indexes of one type in line with a batch of changes. Only chunks whose cells differ are written.
#pragma once

#include "base/collation.h"
#include "embedded/store/layout.h"

typedef struct {
  uint32_t row;
  int32_t pk;
  Record before, after;
} RowChange;

typedef VECTOR(RowChange) RowChanges;

typedef struct {
  Table *table;
  uint32_t type;
  const Schema *schema;
  Collators *collators;
  bool rewrite_collation; // the stored sort keys are of another version
  Arena *keep;
  Map *contested; // see unique.h
} Indexer;

// A row appears at most once.
void indexer_apply(const Indexer *indexer, Arena *scratch, RowChanges changes);
