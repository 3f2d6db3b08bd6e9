#include "facets/impact.h"

static FacetCounts counts_in(Impact *impact, Scope *scope, FacetHolders holders) {
  EACH(known, impact->known)
    if (known->scope == scope && known->holders == holders) return known->counts;
  FacetCounts counts = impact->source->count_facets(impact->source, scope, impact->reference, holders);
  *PUSH(impact->source->arena, impact->known) = (KnownCounts){scope, holders, counts};
  return counts;
}

FacetTotals totals_in(Impact *impact, Scope *scope, bool negated) {
  if (!negated) return (FacetTotals){0, 1, counts_in(impact, scope, ON_ANY_VARIANT)};
  FacetCounts counts = counts_in(impact, scope, impact->reference->varies ? ON_EVERY_VARIANT : ON_ANY_VARIANT);
  return (FacetTotals){impact->source->count(impact->source, scope), -1, counts};
}

static void add_varying(Arena *arena, Filters *filters, const Filter *filter) {
  if (filter->kind == FILTER_AND)
    EACH(child, filter->children) add_varying(arena, filters, *child);
  else if (filter_varies(filter))
    *PUSH(arena, *filters) = filter;
}

// Leaves the entities of `scope` that have no variant in `outer` which passes `filter`. They all lie within `outer`, so
// of its filters only those that vary are asked again.
static Scope *without(Arena *arena, Scope *scope, const Scope *outer, const Filter *filter) {
  Filters conditions = {0};
  *PUSH(arena, conditions) = filter;
  for (; outer && filter_varies(filter); outer = outer->parent) add_varying(arena, &conditions, outer->filter);
  return scope_narrow(arena, scope,
                      filter_not(arena, filter_any_variant(arena, filter_join(arena, FILTER_AND, &conditions))));
}

// What one more tick does to the filter of its group.
typedef enum { REPLACES, WIDENS, NARROWS } Effect;

static Effect effect_on(const SelectedGroup *group) {
  if (!group || group->stale || group->relations & RELATION_EXCLUSIVITY) return REPLACES;
  return !(group->relations & RELATION_CONJUNCTION) == !(group->relations & RELATION_NEGATION) ? WIDENS : NARROWS;
}

// `group` is the selected one that the tick changes, if any. The ticked facet's stands `apart` or not.
static Split split_by(const Impact *impact, const SelectedGroup *group, bool apart) {
  Source *source = impact->source;
  Arena *arena = source->arena;
  Scope *unselected = impact->scopes->unselected, *result = impact->scopes->result;
  SelectionSides sides = selection_sides(arena, impact->selection, group);
  const Filter *anyway = apart ? sides_either(arena, sides) : sides.any_met;
  Effect effect = effect_on(group);
  if (!anyway && (!group || effect == NARROWS)) return (Split){result, 0};

  Scope *eligible = !apart && sides.all_met ? scope_narrow(arena, unselected, sides.all_met) : unselected;
  Scope *decided = effect == NARROWS  ? scope_narrow(arena, eligible, group->met)
                   : effect == WIDENS ? without(arena, eligible, eligible, group->met)
                                      : eligible;
  if (anyway) decided = without(arena, decided, unselected, anyway);
  if (effect == WIDENS) return (Split){decided, source->count(source, result)};
  return (Split){decided, anyway ? source->count(source, scope_narrow(arena, unselected, anyway)) : 0};
}

static Split split_by_unselected(Impact *impact, bool apart) {
  Split *split = &impact->unselected_groups[apart];
  if (split->decided) return *split;
  // Stale keys are dropped as soon as a facet in use joins them.
  const SelectedGroup *ungrouped = selection_find(impact->selection, impact->reference, 0);
  return *split = split_by(impact, ungrouped && ungrouped->stale ? ungrouped : NULL, apart);
}

FacetTotals impact_of_group(Impact *impact, int32_t group) {
  const SelectedGroup *selected = selection_find(impact->selection, impact->reference, group);
  unsigned relations = group_relations(impact->source->plan, impact->reference, group);
  bool apart = relations & RELATION_DISJUNCTION;
  Split split = selected && !selected->stale ? split_by(impact, selected, apart) : split_by_unselected(impact, apart);
  FacetTotals totals = totals_in(impact, split.decided, relations & RELATION_NEGATION);
  totals.base += split.matching_anyway;
  return totals;
}
