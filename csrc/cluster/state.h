// What a commit says of its entity types. It is kept in the head; schemas and trees are blobs that it names by stamp,
// the number of the commit that wrote them.
#pragma once

#include "hierarchy/tree.h"

typedef struct {
  Text name;
  Text id; // in its documents; a type that is stored anew gets another, which leaves the old documents to trimming
  int64_t count, last_key;
  int64_t tree_stamp, facet_stamp;
  int64_t collation;
  int64_t entity_stamp;    // of the last commit that wrote one of its entities
  int64_t analysis;        // 0 until it has something searchable
  bool wide_prices;        // some may be beyond what a double holds
  bool has_variants;       // some of its entities may
  int64_t differences;     // the `difference_bit` of each mark that some document may have
  int64_t irregular_lists; // the `list_bit` of each price list that may be timed, or leave some variants out
} ClusterType;

typedef struct {
  int64_t schema_stamp;
  VECTOR(ClusterType) types;
  Text versions; // see change/versions.h
} State;

State state_decode(Arena *arena, Text json);
Text state_encode(Arena *arena, const State *state);
ClusterType *state_find(const State *state, Text name); // NULL if there is none

Text schemas_blob_id(Arena *arena, int64_t stamp);
Text schemas_blob_encode(Arena *arena, const Schemas *schemas);
Schemas schemas_blob_decode(Arena *arena, Text blob);

Text tree_blob_id(Arena *arena, const ClusterType *type);
Text tree_blob_encode(Arena *arena, const NodeList *nodes);
NodeList tree_blob_decode(Arena *arena, Text blob);
