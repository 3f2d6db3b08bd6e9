#include "change/facet_uses.h"

#include "change/blame.h"
#include "model/variants.h"

// How the transaction changes the uses of one facet in one group.
typedef struct FacetDelta {
  FacetUse change;
  int32_t last_user;
  struct FacetDelta *next; // the same facet in another group
} FacetDelta;

static uint64_t facet_key(uint16_t reference, int32_t pk) {
  return (uint64_t)reference << 32 | (uint32_t)pk;
}

static FacetDelta *delta_of(Arena *arena, Map *deltas, FacetUse facet) {
  MapEntry *entry = map_number_entry(arena, deltas, facet_key(facet.reference, facet.pk));
  FacetDelta *delta = entry->pointer;
  while (delta && delta->change.group != facet.group) delta = delta->next;
  if (delta) return delta;
  delta = NEW(arena, FacetDelta);
  *delta = (FacetDelta){.change = {facet.reference, facet.pk, facet.group, 0}, .next = entry->pointer};
  entry->pointer = delta;
  return delta;
}

void facet_uses_note(ChangeSet *set, Arena *scratch, TypeChanges *type, const Entity *entity, int sign) {
  EntityReferences named = entity_named_references(scratch, entity);
  EACH(reference, named) {
    if (!reference->field->faceted) continue;
    FacetDelta *delta =
        delta_of(set->arena, &type->facet_deltas, (FacetUse){reference->field->id, reference->pk, reference->group, 0});
    delta->change.uses += sign;
    if (sign > 0) delta->last_user = entity->pk;
  }
}

static const char *group_name(Arena *arena, int32_t group) {
  return group ? text_format(arena, "group %d", group) : "no group";
}

static noreturn void reject_two_groups(const ChangeSet *set, Arena *arena, const TypeChanges *type, FacetDelta a,
                                       FacetDelta b) {
  Numbers users = {(int64_t[]){b.last_user, a.last_user}, a.last_user ? 2 : 1, 2};
  bool first_is_wrong = blame_latest(type, users) == a.last_user;
  const FacetDelta *wrong = first_is_wrong ? &a : &b, *other = first_is_wrong ? &b : &a;
  blame(set, type, wrong->last_user, "references: %.*s %d is in %s here and in %s elsewhere, but a facet has one group",
        SHOW(type->schema->fields[REFERENCE].items[a.change.reference]->name), a.change.pk,
        group_name(arena, wrong->change.group), group_name(arena, other->change.group));
}

static FacetUse final_use(const ChangeSet *set, Arena *scratch, const TypeChanges *type, FacetUse stored) {
  const FacetDelta *deltas = map_pointer(map_find_number(&type->facet_deltas, facet_key(stored.reference, stored.pk)));
  FacetDelta result = {.change = stored};
  for (const FacetDelta *delta = deltas; delta; delta = delta->next)
    if (delta->change.group == stored.group) {
      result.change.uses += delta->change.uses;
      result.last_user = stored.uses ? 0 : delta->last_user;
    }
  for (const FacetDelta *delta = deltas; delta; delta = delta->next) {
    if (delta->change.group == stored.group || !delta->change.uses) continue;
    if (result.change.uses) reject_two_groups(set, scratch, type, result, *delta);
    result = *delta;
  }
  return result.change;
}

static int use_order(const void *left, const void *right) {
  const FacetUse *a = left, *b = right;
  return COMPARE(facet_key(a->reference, a->pk), facet_key(b->reference, b->pk));
}

FacetUses facet_uses_settle(ChangeSet *set, Arena *scratch, const TypeChanges *type, bool *regrouped) {
  FacetUses facets = {0};
  EACH_ENTRY(entry, type->facet_deltas) {
    const FacetDelta *delta = entry->pointer;
    if (delta->change.uses || delta->next)
      *PUSH(scratch, facets) = (FacetUse){.reference = delta->change.reference, .pk = delta->change.pk};
  }
  SORT(facets, use_order);
  if (facets.count && !type->renewed) set->base->facets(set->base, type->name, &facets);
  EACH(facet, facets) {
    FacetUse stored = *facet;
    *facet = final_use(set, scratch, type, stored);
    *regrouped |= !facet->uses != !stored.uses || facet->group != stored.group;
  }
  return facets;
}
