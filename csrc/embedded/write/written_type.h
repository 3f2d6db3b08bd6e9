// One entity type in a write transaction: its rows, records and indexes, and at the commit its tree and facets.
#pragma once

#include "change/settle.h"
#include "embedded/write/indexer.h"

typedef struct {
  Arena *arena;
  Table *table;
  Collators *collators;
  uint64_t commit; // that the transaction will be
  uint32_t id;
  TypeState state;
  Map contested; // see unique.h
} WrittenType;

// Forgets all that is stored of it but its schema.
void written_type_clear(WrittenType *type);

void written_type_apply(WrittenType *type, Arena *scratch, const TypeChanges *changes);

// Makes its sort keys anew, with this build's collation.
void written_type_recollate(WrittenType *type, Arena *scratch, const Schema *schema);

// Checks the rules between entities, and writes what follows from the final state.
void written_type_finish(WrittenType *type, Arena *scratch, ChangeSet *set, TypeChanges *changes);
