#include "change/changes.h"

#include "change/outcomes.h"
#include "change/record_limit.h"
#include "change/type_changes.h"
#include "model/entity_read.h"

#include <inttypes.h>

ChangeSet *changes_new(Arena *arena, Base *base) {
  ChangeSet *set = NEW(arena, ChangeSet);
  *set = (ChangeSet){.arena = arena, .batch = arena_child(arena), .base = base};
  set->versions = (Versions){.arena = arena, .commit = base->commit};
  versions_add(&set->versions, base->versions);
  EACH(schema, *base->schemas) *PUSH(arena, set->schemas) = *schema;
  return set;
}

TypeChanges *changes_of_type(ChangeSet *set, Arena *scratch, Text name) {
  schemas_require(scratch, &set->schemas, name);
  return type_changes(set, name);
}

static Record current_record(ChangeSet *set, TypeChanges *type, int32_t pk) {
  type_load(set, type, &(Numbers){&(int64_t){pk}, 1, 1});
  return change_current(type, type_change(set, type, pk));
}

const Entity *changes_get(ChangeSet *set, Arena *scratch, TypeChanges *type, int32_t pk, EntityParts parts) {
  return record_decode(scratch, type->schema, pk, current_record(set, type, pk), parts);
}

static void check_version(ChangeSet *set, TypeChanges *type, EntityName name) {
  Record current = name.pk ? current_record(set, type, name.pk) : (Record){0};
  if (!current.bytes.data)
    fail(CONFLICT, "%.*s %d: it has version %" PRId64 ", but is not stored; leave the version out to create it",
         SHOW(type->name), name.pk, name.version);
  if (current.version != name.version)
    fail(CONFLICT, "%.*s %d: it has version %" PRId64 ", but the stored one is %" PRId64, SHOW(type->name), name.pk,
         name.version, current.version);
}

static int32_t next_key(const TypeChanges *type) {
  if (type->last_key == INT32_MAX)
    fail(LIMIT, "%.*s: the highest key, %d, has been used, so give the entity a pk", SHOW(type->name), INT32_MAX);
  return type->last_key + 1;
}

int32_t changes_upsert(ChangeSet *set, Arena *scratch, Json *json, const Origin *origin) {
  Evolving evolving = {.reading = {scratch, INVALID_ENTITY}};
  EntityName name = entity_read_name(&evolving.reading, json);
  evolving.schema = schemas_find(&set->schemas, name.type);
  if (!evolving.schema)
    fail(INVALID_ENTITY, "unknown entity type " QUOTED "; its schema must come first%s", SHOW(name.type),
         schemas_hint(scratch, &set->schemas, name.type));
  TypeChanges *type = type_changes(set, name.type);
  Entity entity = entity_read(&evolving, json);
  if (name.version && !origin) check_version(set, type, name);
  entity.pk = name.pk ? name.pk : next_key(type);
  Record record = {origin ? name.version : 0, text_copy(set->batch, record_encode(scratch, &entity))};
  if (!set->is_copy) entity_check_size(scratch, &entity, record.bytes);

  bool becomes_hierarchy = entity.schema->hierarchy && !type->schema->hierarchy;
  if (becomes_hierarchy) type_load_all(set, type);
  if (evolving.grown) {
    type_set_schema(set, type, evolving.grown); // which frees the fields that the entity points to
    entity = *record_decode(scratch, type->schema, entity.pk, record, ALL_PARTS);
  }
  if (becomes_hierarchy) type_note_all_nodes(set, scratch, type);

  Change *change = type_change(set, type, entity.pk);
  record.bytes = record_replacing(set->batch, record.bytes, change->after.bytes);
  if (origin)
    outcome_import(set, type, change, record);
  else
    change->after = record;
  if (type->schema->hierarchy) type_note_node(set, type, entity.pk, &entity);
  type->last_key = MAX(type->last_key, entity.pk);
  *PUSH(set->arena, type->origins) = (Origin){entity.pk, origin ? origin->source : 0, origin ? origin->line : 0};
  set->batch_bytes += record.bytes.size;
  return entity.pk;
}

void changes_keep(ChangeSet *set, TypeChanges *type, int32_t pk, const Origin *origin) {
  Record record = {0, current_record(set, type, pk).bytes};
  outcome_import(set, type, type_change(set, type, pk), record);
  *PUSH(set->arena, type->origins) = (Origin){pk, origin->source, origin->line};
}

int64_t changes_delete(ChangeSet *set, TypeChanges *type, const Numbers *keys) {
  type_load(set, type, keys);
  int64_t count = 0;
  EACH(key, *keys) {
    Change *change = type_change(set, type, (int32_t)*key);
    if (!change->after.bytes.data) continue;
    change->after = (Record){0};
    if (type->schema->hierarchy) type_note_node(set, type, change->pk, NULL);
    count++;
  }
  return count;
}

int64_t changes_delete_subtree(ChangeSet *set, Arena *scratch, TypeChanges *type, int32_t pk) {
  if (!type->schema->hierarchy) fail(INVALID_ENTITY, "the type " QUOTED " is not a hierarchy", SHOW(type->name));
  if (!current_record(set, type, pk).bytes.data) return 0;
  NodeList stored = type_stored_nodes(set, scratch, type);
  Family family = type_family(scratch, type, &stored);
  Numbers keys = family_descendants(scratch, &family, pk);
  return changes_delete(set, type, &keys);
}

void changes_drop(ChangeSet *set, TypeChanges *type) {
  versions_retire_all(set->arena, type->versions);
  type_set_schema(set, type, NULL);
  type->changes.count = type->origins.count = 0;
  type->positions = (Map){0};
  type->last_key = 0;
  type_clear(type);
}
