#include "change/settle.h"

#include "change/blame.h"
#include "change/facet_uses.h"
#include "change/type_changes.h"
#include "hierarchy/bounds.h"

static int change_order(const void *a, const void *b) {
  return COMPARE(((const Change *)a)->pk, ((const Change *)b)->pk);
}

static void note_facets(ChangeSet *set, Arena *scratch, TypeChanges *type, const Change *change) {
  const Entity *before = record_decode(scratch, type->schema, change->pk, change->before, PART_REFERENCES);
  const Entity *after = record_decode(scratch, type->schema, change->pk, change->after, PART_REFERENCES);
  if (before) facet_uses_note(set, type, before, -1);
  if (after) facet_uses_note(set, type, after, 1);
}

void settle_load(ChangeSet *set, Arena *scratch, TypeChanges *type) {
  Numbers keys = {0};
  EACH(change, type->changes)
    if (!change->loaded) *PUSH(scratch, keys) = change->pk;
  type_load(set, type, &keys);
}

void settle_batch(ChangeSet *set, Arena *scratch) {
  EACH(type, set->types) settle_load(set, scratch, *type);
  Arena *decoded = arena_child(scratch);
  EACH(item, set->types) {
    TypeChanges *type = *item;
    size_t kept = 0;
    EACH(change, type->changes) {
      if (change->after.bytes.data == change->before.bytes.data) continue;
      change->after = change_current(change);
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

Settlement settle_type(ChangeSet *set, Arena *scratch, TypeChanges *type) {
  Settlement settlement = {0};
  if (type->nodes.count) settle_tree(set, scratch, type, &settlement);
  facet_uses_settle(set, scratch, type, &settlement);
  return settlement;
}

static void claim_values(const ChangeSet *set, Arena *scratch, const TypeChanges *type, Map *owners, int32_t pk,
                         const Section *section, const Datum *datum) {
  const Field *field = datum->field;
  EACH(value, *datum) {
    Buffer identity = {.arena = scratch};
    buffer_varint(&identity, field->id);
    buffer_sized(&identity, section->locale);
    buffer_text(&identity, value_identity(scratch, field->type, value));
    MapEntry *owner = map_entry(scratch, owners, buffer_view(&identity));
    int32_t first = owner->number ? (int32_t)owner->number : pk;
    owner->number = (size_t)first;
    if (first == pk) continue;
    int32_t wrong = blame_latest(type, (Numbers){(int64_t[]){first, pk}, 2, 2});
    Text shown = value_show(scratch, field->type, value);
    blame(set, type, wrong, "%sattributes.%.*s: must be unique, but %.*s %d also has %.*s",
          field->localized ? text_format(scratch, "localized.%.*s.", SHOW(section->locale)) : "", SHOW(field->name),
          SHOW(type->name), wrong == pk ? first : pk, SHOW(shown));
  }
}

void settle_unique(const ChangeSet *set, Arena *scratch, const TypeChanges *type, const StoredEntities *suspects) {
  Map owners = {0};
  EACH(suspect, *suspects) {
    const Entity *entity = record_decode(scratch, type->schema, suspect->pk, suspect->record, PART_SECTIONS);
    if (!entity) fail_damaged();
    EACH(section, entity->sections)
      EACH(datum, section->data[ATTRIBUTE])
        if (datum->field->unique) claim_values(set, scratch, type, &owners, entity->pk, section, datum);
  }
}
