#include "facets/selection.h"

#include "base/limits.h"
#include "facets/facet_list.h"

unsigned group_relations(const Plan *plan, const Field *reference, int32_t group) {
  unsigned relations = 0;
  EACH(relation, plan->relations)
    if (relation->reference == reference && numbers_have(&relation->groups, group)) relations |= relation->relation;
  return relations;
}

const SelectedGroup *selection_find(const Selection *selection, const Field *reference, int32_t group) {
  EACH(selected, *selection)
    if (selected->reference == reference && selected->group == group) return selected;
  return NULL;
}

static const Filter *has_keys(Arena *arena, const SelectedGroup *group) {
  if (group->stale) return filter_new(arena, FILTER_OR);
  if (!(group->relations & RELATION_CONJUNCTION)) return filter_keys(arena, group->reference, group->keys);
  Filters each = {0};
  EACH(key, group->keys) {
    const Filter *has_one = filter_keys(arena, group->reference, (Numbers){key, 1, 1});
    *PUSH(arena, each) = has_one;
  }
  return filter_join(arena, FILTER_AND, &each);
}

static void add_group(Source *source, Selection *selection, SelectedGroup group) {
  if (selection->count == MAX_SELECTED_GROUPS)
    fail(LIMIT, "a query may select facets of %d groups at most", MAX_SELECTED_GROUPS);
  group.relations = group_relations(source->plan, group.reference, group.group);
  const Filter *has = has_keys(source->arena, &group);
  group.met = group.relations & RELATION_NEGATION ? filter_not(source->arena, has) : has;
  *PUSH(source->arena, *selection) = group;
}

static void add_groups(Source *source, Selection *selection, const Field *reference, Numbers keys) {
  const FacetList *list = source->facets(source, reference);
  Facets in_use = {0};
  EACH(key, keys) {
    uint32_t at = key_index_find(&list->index, *key);
    if (at != NO_POSITION) *PUSH(source->arena, in_use) = list->facets.items[at];
  }
  if (!in_use.count) add_group(source, selection, (SelectedGroup){.reference = reference, .keys = keys, .stale = true});
  SORT(in_use, facet_order);
  Numbers members = {0};
  EACH(facet, in_use) {
    *PUSH(source->arena, members) = facet->pk;
    if (facet + 1 < in_use.items + in_use.count && facet[1].group == facet->group) continue;
    add_group(source, selection, (SelectedGroup){.reference = reference, .group = facet->group, .keys = members});
    members = (Numbers){0};
  }
}

Selection selection_of(Source *source, const Filters *facets) {
  Selection selection = {0};
  EACH(first, *facets) {
    const Field *reference = (*first)->reference;
    bool done = false;
    EACH(selected, selection) done |= selected->reference == reference;
    if (done) continue;
    Numbers keys = {0};
    EACH(facet, *facets)
      if ((*facet)->reference == reference)
        EACH(key, (*facet)->keys) *PUSH(source->arena, keys) = *key;
    numbers_make_set(&keys);
    add_groups(source, &selection, reference, keys);
  }
  return selection;
}

SelectionSides selection_sides(Arena *arena, const Selection *selection, const SelectedGroup *without) {
  Filters ordinary = {0}, apart = {0};
  EACH(group, *selection) {
    if (group == without) continue;
    Filters *side = group->relations & RELATION_DISJUNCTION ? &apart : &ordinary;
    *PUSH(arena, *side) = group->met;
  }
  return (SelectionSides){ordinary.count ? filter_join(arena, FILTER_AND, &ordinary) : NULL,
                          apart.count ? filter_join(arena, FILTER_OR, &apart) : NULL};
}

const Filter *sides_either(Arena *arena, SelectionSides sides) {
  if (sides.all_met && sides.any_met) return filter_pair(arena, FILTER_OR, sides.all_met, sides.any_met);
  return sides.all_met ? sides.all_met : sides.any_met;
}

const Filter *selection_filter(Arena *arena, const Selection *selection) {
  const Filter *filter = sides_either(arena, selection_sides(arena, selection, NULL));
  return filter ? filter : filter_new(arena, FILTER_AND);
}

const Filter *facets_resolve(Source *source, const Filter *filter) {
  Arena *arena = source->arena;
  if (filter->kind == FILTER_FACET) {
    Selection alone = selection_of(source, &(Filters){&filter, 1, 1});
    return selection_filter(arena, &alone);
  }
  if (filter->kind == FILTER_NOT) return filter_not(arena, facets_resolve(source, filter->children.items[0]));
  if (filter->kind == FILTER_ANY_VARIANT)
    return filter_any_variant(arena, facets_resolve(source, filter->children.items[0]));
  if (filter->kind != FILTER_AND && filter->kind != FILTER_OR) return filter;
  Filters children = {0};
  EACH(child, filter->children) {
    const Filter *resolved = facets_resolve(source, *child);
    *PUSH(arena, children) = resolved;
  }
  return filter_join(arena, filter->kind, &children);
}
