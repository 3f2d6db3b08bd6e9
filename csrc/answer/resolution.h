// A plan's filters in the terms of one commit: entityHaving as keys, the hierarchy constraint as nodes, facets by their
// groups, and a search as term queries.
#pragma once

#include "facets/selection.h"
#include "search/searching.h"

typedef struct {
  Within within;
  const Searching *searching; // NULL if there is no search. Its filter is a part of the next two
  const Filter *fixed;
  const Filter *fixed_anywhere; // without the hierarchy constraint
  Filters user;                 // one for each of the plan's
  Selection selection;
  const Filter *selected;
  const Filter *wider; // the whole filter under AS_WORDS; NULL if that makes no difference
  Orderings order;
  const Filter *sold; // those of the matching variants that the order looks at; it leaves out no entity
  Filters counts;     // one for each of the plan's
} Resolution;

Resolution resolve_plan(Source *source);

// The user filter with the selection, joined to `fixed`.
const Filter *resolution_filter(Arena *arena, const Resolution *resolution, const Filter *fixed);
