// A plan's filters in the terms of one commit: entityHaving as keys, the hierarchy constraint as nodes, and facets by
// their groups.
#pragma once

#include "facets/selection.h"

typedef struct {
  Within within;
  const Numbers *nodes; // that pass the hierarchy constraint; NULL without one
  const Filter *fixed;
  Filters user; // one for each of the plan's
  Selection selection;
  const Filter *selected;
} Resolution;

Resolution resolve_plan(Source *source);
