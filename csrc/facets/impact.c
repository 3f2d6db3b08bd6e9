#include "facets/impact.h"

// `without` is left out of the selection; the group that takes its place stands `apart` or not.
static Split split_by(const Impact *impact, const SelectedGroup *without, bool apart) {
  Source *source = impact->source;
  Arena *arena = source->arena;
  Scope *unselected = impact->scopes->unselected;
  SelectionSides sides = selection_sides(arena, impact->selection, without);
  if (!without && !apart && !sides.any_met) return (Split){.decided = impact->scopes->result};

  const Filter *anyway = apart ? sides_either(arena, sides) : sides.any_met;
  Split split = {.decided = unselected};
  if (!apart && sides.all_met) split.decided = scope_narrow(arena, split.decided, sides.all_met);
  if (!anyway) return split;
  split.decided = scope_narrow(arena, split.decided, filter_not(arena, anyway));
  split.matching_anyway = source->count(source, scope_narrow(arena, unselected, anyway));
  return split;
}

const uint32_t *counts_in(Impact *impact, Scope *scope) {
  if (scope == impact->scopes->baseline) return impact->baseline_counts;
  if (scope == impact->scopes->result && impact->result_counts) return impact->result_counts;
  const uint32_t *counts = impact->source->count_facets(impact->source, scope, impact->reference);
  if (scope == impact->scopes->result) impact->result_counts = counts;
  return counts;
}

// `having` entities have the group's facets whichever is added, and `counts` more with each.
static GroupImpact finish(const Impact *impact, Split split, unsigned relations, int64_t having) {
  if (!(relations & RELATION_NEGATION)) return (GroupImpact){split.matching_anyway + having, 1, split.counts};
  int64_t decided = impact->source->count(impact->source, split.decided);
  return (GroupImpact){split.matching_anyway + decided - having, -1, split.counts};
}

static GroupImpact impact_of_selected(Impact *impact, const SelectedGroup *group) {
  Source *source = impact->source;
  Split split = split_by(impact, group, group->relations & RELATION_DISJUNCTION);
  if (group->relations & RELATION_EXCLUSIVITY) {
    split.counts = counts_in(impact, split.decided);
    return finish(impact, split, group->relations, 0);
  }
  if (group->relations & RELATION_CONJUNCTION) {
    split.counts = counts_in(impact, scope_narrow(source->arena, split.decided, group->has));
    return finish(impact, split, group->relations, 0);
  }
  Scope *lacking = scope_narrow(source->arena, split.decided, filter_not(source->arena, group->has));
  split.counts = counts_in(impact, lacking);
  return finish(impact, split, group->relations, source->count(source, split.decided) - source->count(source, lacking));
}

GroupImpact impact_of_group(Impact *impact, int32_t group) {
  const SelectedGroup *selected = selection_find(impact->selection, impact->reference, group);
  if (selected && !selected->stale) return impact_of_selected(impact, selected);

  unsigned relations = group_relations(impact->source->plan, impact->reference, group);
  bool apart = relations & RELATION_DISJUNCTION;
  Split *split = &impact->unselected_groups[apart];
  if (!split->decided) {
    // Stale keys are dropped as soon as a facet in use joins them.
    const SelectedGroup *ungrouped = selection_find(impact->selection, impact->reference, 0);
    *split = split_by(impact, ungrouped && ungrouped->stale ? ungrouped : NULL, apart);
    split->counts = counts_in(impact, split->decided);
  }
  return finish(impact, *split, relations, 0);
}
