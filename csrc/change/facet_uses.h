// Keeps count of how many entities name each facet, themselves or on a variant, and in which group.
#pragma once

#include "change/change_set.h"

// `sign` is 1 for an entity that is written, and -1 for one that goes.
void facet_uses_note(ChangeSet *set, Arena *scratch, TypeChanges *type, const Entity *entity, int sign);

// Gives the facets whose uses have changed, and notes if one came, went or has another group. Fails if a facet ends up
// in two groups.
FacetUses facet_uses_settle(ChangeSet *set, Arena *scratch, const TypeChanges *type, bool *regrouped);
