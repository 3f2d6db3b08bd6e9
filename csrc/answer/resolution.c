#include "answer/resolution.h"

#include "hierarchy/within.h"

Resolution resolve_plan(Source *source) {
  Arena *arena = source->arena;
  const Plan *plan = source->plan;
  Resolution resolution = {.fixed = facets_resolve(source, filter_join(arena, FILTER_AND, &plan->fixed))};
  if (plan->within.tree) {
    Numbers nodes = within_keys(arena, source->tree(source, plan->within.tree), &plan->within);
    resolution.nodes = arena_copy(arena, &nodes, sizeof nodes);
    resolution.fixed =
        filter_pair(arena, FILTER_AND, filter_keys(arena, plan->within.reference, nodes), resolution.fixed);
  }
  EACH(constraint, plan->user) {
    const Filter *resolved = facets_resolve(source, constraint->filter);
    *PUSH(arena, resolution.user) = resolved;
  }
  resolution.selection = selection_of(source, &plan->selection);
  resolution.selected = selection_filter(arena, &resolution.selection);
  return resolution;
}
