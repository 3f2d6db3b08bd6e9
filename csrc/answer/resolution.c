#include "answer/resolution.h"

#include "answer/havings.h"
#include "hierarchy/within.h"

static const Filter *resolve(Source *source, const Found *found, const Filter *filter) {
  return facets_resolve(source, havings_resolve(found, filter));
}

Resolution resolve_plan(Source *source) {
  Arena *arena = source->arena;
  const Plan *plan = source->plan;
  Found found = havings_find(source);
  Resolution resolution = {.within = havings_resolve_within(&found)};
  resolution.fixed = resolve(source, &found, filter_join(arena, FILTER_AND, &plan->fixed));
  if (plan->within.tree) {
    Numbers nodes = within_keys(arena, source->tree(source, plan->within.tree), &resolution.within);
    resolution.nodes = arena_copy(arena, &nodes, sizeof nodes);
    resolution.fixed =
        filter_pair(arena, FILTER_AND, filter_keys(arena, plan->within.reference, nodes), resolution.fixed);
  }
  EACH(constraint, plan->user) {
    const Filter *resolved = resolve(source, &found, constraint->filter);
    *PUSH(arena, resolution.user) = resolved;
  }
  Filters facets = {0};
  EACH(facet, plan->selection) {
    const Filter *resolved = havings_resolve(&found, *facet);
    *PUSH(arena, facets) = resolved;
  }
  resolution.selection = selection_of(source, &facets);
  resolution.selected = selection_filter(arena, &resolution.selection);
  return resolution;
}
