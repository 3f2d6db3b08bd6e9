// Finds entities by the hash of a unique attribute's value. Hashes may collide, so what it finds is only a suspect.
#pragma once

#include "embedded/store/layout.h"

// All but the entity's key. The value under the whole key is empty.
void key_of_unique(Key *key, uint32_t type, const Field *attribute, Text locale, const Value *value);

// Those of all its unique values, as the keys of a map. `entity` may be NULL.
Map unique_prefixes(Arena *arena, uint32_t type, const Entity *entity);

// An entity that gains or loses a value.
typedef struct {
  uint64_t hash;
  int32_t pk;
  uint16_t attribute;
  int16_t gain; // 1 or -1
} UniqueEdit;

typedef VECTOR(UniqueEdit) UniqueEdits;

// Adds those that lead from `before` to `after`, in `keep`. Either may be NULL.
void unique_note(UniqueEdits *edits, Arena *keep, Arena *scratch, const Entity *before, const Entity *after);

// Hashes fall all over the index, so a transaction's edits are made together, in order. Gives the set of the keys of
// the entities that may now share a value.
Numbers unique_apply(Table *table, Arena *scratch, uint32_t type, UniqueEdits *edits);

// Adds the keys of the entities under a prefix.
void unique_add_claimants(Table *table, Arena *arena, const Key *prefix, Numbers *keys);
