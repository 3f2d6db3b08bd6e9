#include "change/settle.h"

#include "change/blame.h"
#include "change/facet_uses.h"
#include "change/record_limit.h"
#include "change/type_changes.h"
#include "hierarchy/bounds.h"
#include "model/variants.h"

static int change_order(const void *a, const void *b) {
  return COMPARE(((const Change *)a)->pk, ((const Change *)b)->pk);
}

static void note_facets(ChangeSet *set, Arena *scratch, TypeChanges *type, const Change *change) {
  const Entity *before =
      record_decode(scratch, type->schema, change->pk, change->before, PART_REFERENCES | PART_VARIANTS);
  const Entity *after =
      record_decode(scratch, type->schema, change->pk, change->after, PART_REFERENCES | PART_VARIANTS);
  if (before) facet_uses_note(set, scratch, type, before, -1);
  if (after) facet_uses_note(set, scratch, type, after, 1);
}

void settle_load(ChangeSet *set, Arena *scratch, TypeChanges *type) {
  Numbers keys = {0};
  EACH(change, type->changes)
    if (!change->loaded) *PUSH(scratch, keys) = change->pk;
  type_load(set, type, &keys);
}

// Gives each change its version, and retires the keys whose version is gone or has been set back.
static void settle_versions(ChangeSet *set, Arena *scratch, TypeChanges *type) {
  Numbers created = {0}, retired = {0};
  int64_t highest = 0, floor = 0;
  EACH(change, type->changes) {
    change->after = change->after.bytes.data ? change_current(type, change) : (Record){0};
    highest = MAX(highest, change->after.version);
    if (change->after.version && !change->stored_version) *PUSH(scratch, created) = change->pk;
    if (change->after.version >= change->stored_version) continue;
    *PUSH(scratch, retired) = change->pk;
    floor = MAX(floor, change->stored_version);
  }
  numbers_sort(scratch, &created);
  numbers_sort(scratch, &retired);
  versions_use(set->arena, type->versions, scratch, &created, highest);
  versions_retire(set->arena, type->versions, scratch, &retired, floor);
}

void settle_batch(ChangeSet *set, Arena *scratch) {
  EACH(type, set->types) settle_load(set, scratch, *type);
  Arena *decoded = arena_child(scratch);
  EACH(item, set->types) {
    TypeChanges *type = *item;
    if (type->schema && type->schema_changed && !set->is_copy) schema_check_size(decoded, type->schema);
    settle_versions(set, decoded, type);
    size_t kept = 0;
    EACH(change, type->changes) {
      if (change->after.bytes.data == change->before.bytes.data) continue;
      note_facets(set, decoded, type, change);
      arena_reset(decoded);
      type->changes.items[kept++] = *change;
    }
    type->changes.count = kept;
    SORT(type->changes, change_order);
  }
}

void settle_applied(ChangeSet *set) {
  EACH(item, set->types) {
    TypeChanges *type = *item;
    type->schema_changed = type->cleared = false;
    type->complete = !type->schema;
    type->changes.count = type->changes.capacity = 0;
    type->positions = (Map){0};
  }
  set->batch_bytes = set->batch_entities = 0;
  arena_reset(set->batch);
}

static void refuse_cycle(const ChangeSet *set, Arena *scratch, const TypeChanges *type, const Family *family) {
  Numbers cycle = family_find_cycle(scratch, family);
  if (!cycle.count) return;
  int32_t pk = blame_latest(type, cycle);
  blame(set, type, pk, "parent: %d would make it its own ancestor, which is a cycle",
        family->nodes.items[key_index_find(&family->index, pk)].parent);
}

static void settle_tree(ChangeSet *set, Arena *scratch, const TypeChanges *type, Settlement *settlement) {
  NodeList stored = type_stored_nodes(set, scratch, type);
  Family family = type_family(scratch, type, &stored);
  refuse_cycle(set, scratch, type, &family);
  bounds_assign(scratch, &family, type->name);

  bool *unchanged = NEW_ARRAY(scratch, bool, family.nodes.count);
  EACH(old, stored) {
    uint32_t at = key_index_find(&family.index, old->pk);
    if (at == NO_POSITION)
      *PUSH(scratch, settlement->removed_nodes) = old->pk;
    else
      unchanged[at] = node_facts_equal(old, &family.nodes.items[at]);
  }
  EACH(node, family.nodes)
    if (!unchanged[node - family.nodes.items]) *PUSH(scratch, settlement->nodes) = *node;
}

// Either side may be the one that changed.
static void refuse_varying_nodes(const ChangeSet *set, const Schema *changed) {
  EACH(schema, set->schemas)
    EACH(item, (*schema)->fields[REFERENCE]) {
      const Field *reference = *item;
      if (!reference->varies || (*schema != changed && !text_equal(reference->target, changed->name))) continue;
      const Schema *target = schemas_find(&set->schemas, reference->target);
      if (target && target->hierarchy)
        fail(set->has_defined ? INVALID_SCHEMA : INVALID_ENTITY,
             "schema " QUOTED ": references.%.*s: cannot vary, as " QUOTED " is a hierarchy", SHOW((*schema)->name),
             SHOW(reference->name), SHOW(target->name));
    }
}

Settlement settle_type(ChangeSet *set, Arena *scratch, TypeChanges *type) {
  Settlement settlement = {0};
  refuse_varying_nodes(set, type->schema);
  if (type->nodes.count) settle_tree(set, scratch, type, &settlement);
  settlement.facets = facet_uses_settle(set, scratch, type, &settlement.facets_regrouped);
  return settlement;
}

// A unique value, and the entity that has it.
typedef struct {
  int32_t pk;
  const UniqueValue *unique;
} Claim;

static noreturn void reject_second_claim(const ChangeSet *set, Arena *scratch, const TypeChanges *type, Claim a,
                                         Claim b) {
  bool first_is_wrong = blame_latest(type, (Numbers){(int64_t[]){a.pk, b.pk}, 2, 2}) == a.pk;
  Claim wrong = first_is_wrong ? a : b, other = first_is_wrong ? b : a;
  const Field *field = wrong.unique->field;
  const char *holder = "";
  if (field->localized) holder = text_format(scratch, "localized.%.*s.", SHOW(wrong.unique->locale));
  if (wrong.unique->variant) holder = text_format(scratch, "variants[%u].", wrong.unique->variant->place + 1);
  Text shown = value_show(scratch, field->type, wrong.unique->value);
  blame(set, type, wrong.pk, "%sattributes.%.*s: must be unique, but %s%.*s %d also has %.*s", holder,
        SHOW(field->name),
        other.unique->variant ? text_format(scratch, "variant %d of ", other.unique->variant->id) : "",
        SHOW(type->name), other.pk, SHOW(shown));
}

void settle_unique(const ChangeSet *set, Arena *scratch, const TypeChanges *type, const StoredEntities *suspects) {
  Map claims = {0};
  EACH(suspect, *suspects) {
    const Entity *entity = record_decode(scratch, type->schema, suspect->pk, suspect->record, UNIQUE_PARTS);
    if (!entity) fail_damaged();
    UniqueValues values = entity_unique_values(scratch, entity);
    EACH(unique, values) {
      Claim claim = {entity->pk, unique};
      MapEntry *entry = map_entry(scratch, &claims, unique_value_identity(scratch, unique));
      if (!entry->pointer) entry->pointer = arena_copy(scratch, &claim, sizeof claim);
      const Claim *first = entry->pointer;
      if (first->pk != claim.pk) reject_second_claim(set, scratch, type, *first, claim);
    }
  }
}
