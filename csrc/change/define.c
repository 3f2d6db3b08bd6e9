// Defines a type. If its entities would be stored or indexed otherwise, each is read anew under the new schema.
#include "base/limits.h"
#include "change/changes.h"
#include "change/record_limit.h"
#include "change/type_changes.h"
#include "model/entity_read.h"
#include "model/entity_write.h"
#include "model/schema_json.h"
#include "model/schema_merge.h"

// A schema that each of many entities may add to. Only its latest copy is kept.
typedef struct {
  const Schema *schema;
  Arena *in_use, *spare;
} GrowingSchema;

static void grow_to(GrowingSchema *growing, const Schema *grown) {
  *growing = (GrowingSchema){schema_copy(growing->spare, grown), growing->spare, growing->in_use};
  arena_reset(growing->spare);
}

// Returns the record's new bytes, in `keep`.
static Text convert(Arena *keep, Arena *scratch, const TypeChanges *type, GrowingSchema *growing, const FieldEdit *edit,
                    const Change *change) {
  const Schema *former = type->schema;
  JsonOutput written = json_output(scratch);
  const Entity *stored = record_decode(scratch, former, change->pk, change_current(type, change), ALL_PARTS);
  entity_write(scratch, &written.out, NO_KEY, stored, &WHOLE_ENTITY);
  Json *json = json_parse(scratch, buffer_view(&written.text), INVALID_SCHEMA);
  if (edit) field_edit_apply(scratch, edit, json);

  Evolving evolving = {.reading = {scratch, INVALID_SCHEMA}, .schema = growing->schema, .former = former};
  entity_read_name(&evolving.reading, json);
  Entity entity = entity_read(&evolving, json);
  entity.pk = change->pk;
  Text record = record_encode(scratch, &entity);
  if (written.text.size <= MAX_RECORD_BYTES) entity_check_size(scratch, &entity, record); // else it came with a copy
  if (evolving.grown) grow_to(growing, evolving.grown);
  return text_copy(keep, record);
}

static void convert_all(ChangeSet *set, Arena *scratch, TypeChanges *type, const Schema *schema,
                        const FieldEdit *edit) {
  type_load_all(set, type);
  Text *converted = NEW_ARRAY(scratch, Text, type->changes.count);
  Arena *temporary = arena_child(scratch);
  GrowingSchema growing = {schema, arena_child(scratch), arena_child(scratch)};
  for (size_t i = 0; i < type->changes.count; i++) {
    const Change *change = &type->changes.items[i];
    if (change->after.bytes.data) converted[i] = convert(set->batch, temporary, type, &growing, edit, change);
    arena_reset(temporary);
  }
  for (size_t i = 0; i < type->changes.count; i++) type->changes.items[i].after.bytes = converted[i];
  type_set_schema(set, type, growing.schema);
  type_clear(type);
  if (type->schema->hierarchy) type_note_all_nodes(set, scratch, type);
}

void changes_redefine(ChangeSet *set, Arena *scratch, Json *json, const FieldEdit *edit) {
  const Schema *wanted = schema_read(scratch, json);
  TypeChanges *type = type_changes(set, wanted->name);
  set->has_defined = true;
  if (!type->schema) {
    type_set_schema(set, type, wanted);
    type_clear(type);
    return;
  }
  const Schema *extended = schema_extend(scratch, type->schema, wanted);
  if (!extended)
    convert_all(set, scratch, type, wanted, edit);
  else if (!text_equal(schema_encode(scratch, extended), schema_encode(scratch, type->schema)))
    type_set_schema(set, type, extended);
}

void changes_define(ChangeSet *set, Arena *scratch, Json *json) {
  const Json *name = json_get(json, "schema");
  const Schema *stored = name && name->kind == JSON_STRING ? schemas_find(&set->schemas, name->text) : NULL;
  changes_redefine(set, scratch, stored ? schema_merge(scratch, stored, json) : json, NULL);
}
