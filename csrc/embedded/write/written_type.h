// One entity type in a write transaction. Its records are written batch by batch. Its indexes, tree and facets follow
// at the commit, so that however the changes were ordered, each chunk is written once.
#pragma once

#include "change/settle.h"
#include "embedded/index/unique.h"

typedef struct {
  Arena *arena;
  Table *before, *table; // the catalog as the transaction found it, and as it is to be
  Collators *collators;
  uint64_t commit; // that the transaction will be
  uint32_t id;
  TypeState state;
  Numbers changed; // the keys whose records are not yet indexed
  bool is_touched; // so its state must be written
  UniqueEdits unique_edits;
  Arena *unique_arena; // of those
} WrittenType;

// Forgets all that is stored of it but its schema.
void written_type_clear(WrittenType *type);

// Forgets its rows, columns and postings, so that the commit makes them anew from the records.
void written_type_reindex(WrittenType *type);

void written_type_apply(WrittenType *type, Arena *scratch, const TypeChanges *changes);

// Checks the rules between entities, and writes the tree and facets that follow from the final state.
void written_type_settle(WrittenType *type, Arena *scratch, ChangeSet *set, TypeChanges *changes);

// Last: indexes what has changed. The rows are laid out by the `home` reference and its tree, or both are NULL.
void written_type_index(WrittenType *type, Arena *scratch, const Schema *schema, const Field *home, const Tree *tree);
