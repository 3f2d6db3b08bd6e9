// Selected facets, sorted into their groups, and the filter that they amount to.
#pragma once

#include "query/source.h"

typedef struct {
  const Field *reference;
  int32_t group;
  unsigned relations; // of Relation
  Numbers keys;
  bool stale;        // no entity has any of the keys
  const Filter *met; // it has any of the keys, or under conjunction all; under negation, the opposite
} SelectedGroup;

typedef VECTOR(SelectedGroup) Selection;

// `facets` are FILTER_FACETs.
Selection selection_of(Source *source, const Filters *facets);

// NULL if no facet of that group is selected.
const SelectedGroup *selection_find(const Selection *selection, const Field *reference, int32_t group);

unsigned group_relations(const Plan *plan, const Field *reference, int32_t group);

// The two sides of the rule, leaving out the group `without` if there is one.
typedef struct {
  const Filter *all_met; // of the ordinary groups; NULL if none is selected
  const Filter *any_met; // of those under facetGroupsDisjunction; NULL if none is selected
} SelectionSides;

SelectionSides selection_sides(Arena *arena, const Selection *selection, const SelectedGroup *without);

// NULL if both sides are.
const Filter *sides_either(Arena *arena, SelectionSides sides);

const Filter *selection_filter(Arena *arena, const Selection *selection);

// Replaces each FILTER_FACET in the filter by what it means alone.
const Filter *facets_resolve(Source *source, const Filter *filter);
