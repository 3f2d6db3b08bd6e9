// One commit of a catalog file, for as long as it is read. Snapshots are reused, and keep what they have parsed of
// the file while it stays true. They never keep an answer.
#pragma once

#include "base/collation.h"
#include "embedded/index/row_directory.h"
#include "embedded/store/store.h"
#include "query/entity_cache.h"

// What has been read of a type's search index (embedded/words).
typedef struct {
  Map terms, starts, borrowers; // in the snapshot's `posting_list_arena`
  Map spellings, names;
  const struct WordsState *state;
} StoredWords;

typedef struct {
  const Schema *schema;
  uint32_t id;
  TypeState state;
  size_t epoch; // of the snapshot, when the state and columns were read
  Map columns, postings;
  RowDirectory directory;
  const struct VariantSlots **variant_slots; // by chunk
  StoredWords words;
  EntityCache cache;
  Arena *tree_arena, *facet_arena, *glossary_arena;
  const struct Glossary *glossary;
  uint64_t glossary_stamp;
  const Tree *tree;
  const FacetList **facets; // by reference
} StoredType;

typedef struct {
  Spare spare;
  Store *store;
  Table table;
  Head head;
  size_t txn_id;
  size_t epoch;       // grows whenever `commit_arena` is reset
  Arena commit_arena; // what points into the file
  Arena chunk_arena;  // what `chunks` knows
  size_t most_kept;   // in those two
  Arena posting_list_arena;
  KnownChunks chunks;
  Arena schema_arena, scratch;
  Schemas schemas;
  Map types; // StoredType by name
  Collators collators;
} Snapshot;

// The latest commit, until the arena is reset.
Snapshot *snapshot_take(Arena *arena, Store *store);

StoredType *snapshot_type(Snapshot *snapshot, const Schema *schema);
const Tree *snapshot_tree(Snapshot *snapshot, StoredType *type);
const FacetList *snapshot_facets(Snapshot *snapshot, StoredType *type, const Field *reference);
