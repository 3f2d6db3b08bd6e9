// Finds entities by the hash of a unique attribute's value. Hashes may collide, so what it finds is only a suspect.
#pragma once

#include "embedded/store/layout.h"

// All but the entity's key. The value under the whole key is empty.
void key_of_unique(Key *key, uint32_t type, const Field *attribute, Text locale, const Value *value);

// Those of all its unique values, as the keys of a map. `entity` may be NULL.
Map unique_prefixes(Arena *arena, uint32_t type, const Entity *entity);

// Replaces the entries of `before` with those of `after`; either may be NULL.
// A prefix that another entity shares is added to `contested`, in `keep`.
void unique_update(Table *table, Arena *scratch, uint32_t type, const Entity *before, const Entity *after, Arena *keep,
                   Map *contested);

// Adds the keys of the entities under a prefix.
void unique_add_claimants(Table *table, Arena *arena, const Key *prefix, Numbers *keys);
