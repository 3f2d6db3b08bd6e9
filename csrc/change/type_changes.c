#include "change/type_changes.h"

#include "change/outcomes.h"

TypeChanges *type_changes(ChangeSet *set, Text name) {
  EACH(type, set->types)
    if (text_equal((*type)->name, name)) return *type;
  const Schema *schema = schemas_find(&set->schemas, name);
  TypeChanges *type = NEW(set->arena, TypeChanges);
  *type = (TypeChanges){.name = text_copy(set->arena, name), .schema = schema};
  type->last_key = schema ? set->base->last_key(set->base, name) : 0;
  type->versions = versions_of(&set->versions, name);
  for (size_t i = 0; i < COUNT_OF(type->schema_arenas); i++) type->schema_arenas[i] = arena_child(set->arena);
  *PUSH(set->arena, set->types) = type;
  return type;
}

void type_set_schema(ChangeSet *set, TypeChanges *type, const Schema *schema) {
  Arena *spare = type->schema_arenas[1];
  const Schema *copy = schema ? schema_copy(spare, schema) : NULL;
  size_t kept = 0;
  EACH(other, set->schemas)
    if (*other != type->schema) set->schemas.items[kept++] = *other;
  set->schemas.count = kept;
  if (copy) *PUSH(set->arena, set->schemas) = copy;
  type->schema = copy;
  type->schema_changed = true;
  arena_free(type->schema_arenas[0]);
  type->schema_arenas[1] = type->schema_arenas[0];
  type->schema_arenas[0] = spare;
}

static Change *find_change(const TypeChanges *type, int32_t pk) {
  const MapEntry *entry = map_find_number(&type->positions, (uint64_t)pk);
  return entry ? &type->changes.items[entry->number - 1] : NULL;
}

Change *type_change(ChangeSet *set, TypeChanges *type, int32_t pk) {
  Change *change = find_change(type, pk);
  if (change) return change;
  change = PUSH(set->batch, type->changes);
  *change = (Change){.pk = pk, .loaded = type->complete};
  map_number_entry(set->batch, &type->positions, (uint64_t)pk)->number = type->changes.count;
  set->batch_entities++;
  return change;
}

static void take_stored(ChangeSet *set, TypeChanges *type, const StoredEntities *entities) {
  EACH(stored, *entities) {
    bool is_written = find_change(type, stored->pk);
    Change *change = type_change(set, type, stored->pk);
    if (change->loaded) continue;
    change->loaded = true;
    change->stored_version = stored->record.version;
    change->before = stored->record;
    if (!is_written) change->after = stored->record;
    if (is_written) change->after.bytes = record_replacing(set->batch, change->after.bytes, stored->record.bytes);
    outcome_settle(set, type, change);
  }
}

void type_load(ChangeSet *set, TypeChanges *type, const Numbers *keys) {
  StoredEntities wanted = {0};
  EACH(key, *keys) {
    const Change *change = type->complete ? type_change(set, type, (int32_t)*key) : find_change(type, (int32_t)*key);
    if (!change || !change->loaded) *PUSH(set->batch, wanted) = (StoredEntity){.pk = (int32_t)*key};
  }
  if (wanted.count) set->base->read(set->base, set->batch, type->name, &wanted);
  take_stored(set, type, &wanted);
}

void type_load_all(ChangeSet *set, TypeChanges *type) {
  if (type->complete) return;
  StoredEntities all = set->base->read_all(set->base, set->batch, type->name);
  take_stored(set, type, &all);
  EACH(change, type->changes) {
    change->loaded = true;
    outcome_settle(set, type, change);
  }
  type->complete = true;
}

void type_clear(TypeChanges *type) {
  type->cleared = type->complete = type->renewed = true;
  type->nodes = type->facet_deltas = (Map){0};
  EACH(change, type->changes) change->before = (Record){0};
}

void type_note_node(ChangeSet *set, TypeChanges *type, int32_t pk, const Entity *entity) {
  NodeFacts *node = entity ? NEW(set->arena, NodeFacts) : NULL;
  if (node) *node = node_facts_of(set->arena, entity);
  map_number_entry(set->arena, &type->nodes, (uint64_t)pk)->pointer = node;
}

void type_note_all_nodes(ChangeSet *set, Arena *scratch, TypeChanges *type) {
  Arena *decoded = arena_child(scratch);
  EACH(change, type->changes) {
    const Entity *entity = record_decode(decoded, type->schema, change->pk, change->after, NODE_PARTS);
    if (entity) type_note_node(set, type, change->pk, entity);
    arena_reset(decoded);
  }
}

NodeList type_stored_nodes(ChangeSet *set, Arena *arena, const TypeChanges *type) {
  return type->renewed ? (NodeList){0} : set->base->nodes(set->base, arena, type->name);
}

Family type_family(Arena *arena, const TypeChanges *type, const NodeList *stored) {
  NodeList nodes = {0};
  Map stored_keys = {0};
  EACH(old, *stored) {
    const MapEntry *written = map_find_number(&type->nodes, (uint64_t)old->pk);
    if (written) map_number_entry(arena, &stored_keys, (uint64_t)old->pk);
    if (written && !written->pointer) continue;
    NodeFacts node = written ? *(const NodeFacts *)written->pointer : *old;
    node.left = old->left;
    node.right = old->right;
    *PUSH(arena, nodes) = node;
  }
  EACH_ENTRY(written, type->nodes) {
    const NodeFacts *node = written->pointer;
    if (node && !map_find_number(&stored_keys, (uint64_t)node->pk)) *PUSH(arena, nodes) = *node;
  }
  return family_new(arena, nodes);
}
