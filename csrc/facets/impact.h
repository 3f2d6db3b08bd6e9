// The total that a query would have with one more facet selected.
// Whatever the facet, its group splits the entities in three: those that match anyway, those that cannot match, and
// those that the group decides. So one count of facets over the last gives the impact of the whole group.
#pragma once

#include "facets/selection.h"

// The scopes of a query, each within the one before.
typedef struct {
  Scope *baseline;   // without the user filter
  Scope *unselected; // with the user filter but for the selection
  Scope *result;
} QueryScopes;

// For each facet of a group, by its position in the FacetList: total = base + sign * counts[position].
typedef struct {
  int64_t base, sign;
  const uint32_t *counts;
} GroupImpact;

// The entities that a group decides, and how many match without it.
typedef struct {
  Scope *decided;
  int64_t matching_anyway;
  const uint32_t *counts; // over `decided`
} Split;

// For the groups of one reference. Start with the first five members.
typedef struct {
  Source *source;
  const QueryScopes *scopes;
  const Selection *selection;
  const Field *reference;
  const uint32_t *baseline_counts;
  const uint32_t *result_counts; // once they are known
  Split unselected_groups[2];    // they all share one: the ordinary, and those under facetGroupsDisjunction
} Impact;

// Of the reference's facets, by position in the FacetList.
const uint32_t *counts_in(Impact *impact, Scope *scope);

GroupImpact impact_of_group(Impact *impact, int32_t group);
