// Puts the keys that each entityHaving has found in its place.
#pragma once

#include "query/source.h"

typedef struct {
  Arena *arena;
  const Plan *plan;
  const Numbers *keys; // for each of the plan's `havings`; NULL if it has none
} Found;

Found havings_find(Source *source);

const Filter *havings_resolve(const Found *found, const Filter *filter);

// The plan's hierarchy constraint. Fails with INVALID_QUERY if it names several nodes.
Within havings_resolve_within(const Found *found);
