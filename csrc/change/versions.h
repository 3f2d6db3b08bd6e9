// A version must never come back for other data, or a stale copy could be written over it. An entity that is deleted
// takes its version with it, so the catalog remembers, for each name that a type has had, which keys are *retired*
// and the highest version that went with any of them: the *floor*. What is written under a retired key begins above
// the floor. Keys are kept as a few ranges, so among many scattered ones some count as retired that never were.
#pragma once

#include "base/map.h"
#include "base/numbers.h"

typedef VECTOR(Interval) KeyRanges; // ascending, with gaps between them

typedef struct {
  KeyRanges used, retired;
  int64_t highest, floor;
} TypeVersions;

typedef struct {
  Arena *arena;
  Map types;      // TypeVersions by name
  int64_t commit; // no number up to this one is to be used again
} Versions;

// Takes in what `versions_encode` gave, of this catalog or of one that it takes the place of.
void versions_add(Versions *versions, Text encoded);
Text versions_encode(Arena *arena, const Versions *versions);

TypeVersions *versions_of(Versions *versions, Text type);

// `stored` is 0 for an entity that is new.
int64_t version_after(const TypeVersions *type, int32_t pk, int64_t stored);

// Each list is sorted, and `version` is the highest among those keys.
void versions_use(Arena *arena, TypeVersions *type, Arena *scratch, const Numbers *keys, int64_t version);
void versions_retire(Arena *arena, TypeVersions *type, Arena *scratch, const Numbers *keys, int64_t version);
void versions_retire_all(Arena *arena, TypeVersions *type);
