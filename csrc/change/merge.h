// The one merge: changes an entity in what a patch names, and in nothing else. It alone pairs variants, gives ids and
// decides what is taken away, for sheets, XML and JSON Lines alike.
#pragma once

#include "change/changes.h"
#include "change/patch.h"

typedef struct {
  int32_t pk;
  Numbers missed;       // the places of the patch's variants that were neither found nor added
  int64_t rounded;      // how many amounts had more places than the schema
  const char *obstacle; // why nobody can buy an export's product that is published, or NULL
} Merged;

// Imports the result. The patch's members have the `type`, and the `pk` unless the entity is new. `now` is in seconds.
// Under a sheet, a field comes to vary as soon as a variant has a value of its own in it.
Merged merge_patch(ChangeSet *set, Arena *arena, const Patch *patch, const MergeScope *scope, int64_t now,
                   const Origin *origin);
