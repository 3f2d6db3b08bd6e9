// The total that a query would have with one more facet selected.
// Whatever the facet, its group splits the entities in three: those that match anyway, those that cannot match, and
// those that the facet decides. So one count of facets over the last gives the impact of the whole group.
#pragma once

#include "base/bits.h"
#include "facets/selection.h"

// The scopes of a query, each within the one before.
typedef struct {
  Scope *baseline;   // without the user filter
  Scope *unselected; // with the user filter but for the selection
  Scope *result;
} QueryScopes;

// A number for each facet, by its position in the FacetList: base + sign * its count.
typedef struct {
  int64_t base, sign;
  FacetCounts having;
} FacetTotals;

static inline int64_t facet_total(const FacetTotals *totals, uint32_t position) {
  return totals->base + (bit_get(totals->having.marked, position) ? totals->sign * totals->having.counts[position] : 0);
}

// The entities that a facet decides, and how many match without it.
typedef struct {
  Scope *decided;
  int64_t matching_anyway;
} Split;

typedef struct {
  Scope *scope;
  FacetHolders holders;
  FacetCounts counts;
} KnownCounts;

// For the groups of one reference. Start with the first four members.
typedef struct {
  Source *source;
  const QueryScopes *scopes;
  const Selection *selection;
  const Field *reference;
  VECTOR(KnownCounts) known;
  Split unselected_groups[2]; // they all share one: the ordinary, and those under facetGroupsDisjunction
} Impact;

// The entities of a scope that have a variant with each facet of the reference, or if `negated` one without it.
FacetTotals totals_in(Impact *impact, Scope *scope, bool negated);

FacetTotals impact_of_group(Impact *impact, int32_t group);
