// A transaction, as a set of changes that knows no back end: whole entities, deletions and schemas.
#pragma once

#include "change/base.h"
#include "change/versions.h"

typedef struct {
  int32_t pk;
  bool loaded;            // `before` and `stored_version` are known
  bool awaits_outcome;    // it was imported before it was loaded
  int64_t stored_version; // 0 if the entity is new
  Record before;          // what the store holds and has indexed
  Record after;           // a version of 0 stands for the next
} Change;

typedef enum { OUTCOME_ADDED, OUTCOME_CHANGED, OUTCOME_UNCHANGED, OUTCOMES } Outcome;

// Where a write came from, to name it when the commit finds that it clashes with another.
typedef struct {
  int32_t pk;
  uint32_t source; // from 1; 0 if it was not imported
  size_t line;
} Origin;

typedef struct {
  Text name;
  const Schema *schema; // NULL if the type is dropped
  Arena *schema_arenas[2];
  int32_t last_key;
  TypeVersions *versions;

  // The batch that has yet to be applied:
  bool schema_changed;
  bool cleared;  // the store is first to forget all that it holds of the type
  bool complete; // `changes` has every entity of the type
  VECTOR(Change) changes;
  Map positions; // of the changes, from 1, by key

  // The whole transaction:
  bool renewed; // the stored tree and facets no longer count
  Map nodes;    // the NodeFacts of written nodes by key; NULL for deleted ones
  Map facet_deltas;
  VECTOR(Origin) origins;
  Numbers outcomes[OUTCOMES]; // the keys of what was imported, until the host takes them
} TypeChanges;

typedef struct {
  Arena *arena, *batch;
  Base *base;
  Schemas schemas;
  Versions versions;
  VECTOR(TypeChanges *) types;
  Texts sources; // what a line number is to follow: "shop.jsonl:"
  size_t batch_bytes, batch_entities;
  bool is_copy;     // of another catalog, whose release may have allowed larger records
  bool has_defined; // a schema
} ChangeSet;
