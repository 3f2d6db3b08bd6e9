#include "model/evolution.h"

#include "base/decimal.h"
#include "base/limits.h"

static Schema *grow(Evolving *evolving, int what, const Json *at, const char *problem, const char *hint) {
  if (!evolving->schema->evolves[what])
    reject(&evolving->reading, at, "%s, and the schema's 'evolve' does not allow '%s'%s", problem,
           EVOLUTION_NAMES[what], hint);
  if (!evolving->grown) evolving->schema = evolving->grown = schema_copy(evolving->reading.arena, evolving->schema);
  return evolving->grown;
}

static Schema *grow_field(Evolving *evolving, FieldKind kind, const Fields *known, const Json *at, Text name) {
  Arena *arena = evolving->reading.arena;
  return grow(evolving, kind, at, text_format(arena, "unknown %s " QUOTED, FIELD_KIND_NAMES[kind], SHOW(name)),
              evolving->schema->evolves[kind] ? "" : fields_hint(arena, known, name));
}

// Widens `type` until it holds every number in `json`.
static void infer_number(const Json *json, Type *type) {
  int places = json->kind == JSON_NUMBER ? decimal_places(json->text) : 0;
  if (places) *type = (Type){TYPE_DECIMAL, MIN(MAX(MAX(places, 2), type->places), MAX_PLACES)};
  EACH_CHILD(child, json) infer_number(child, type);
}

static void infer_attribute(const Reading *reading, const Json *json, Field *field) {
  field->array = json->kind == JSON_ARRAY;
  const Json *sample = field->array ? json->first : json;
  const Json *end = json_get(sample, "from") ? json_get(sample, "from") : json_get(sample, "to");
  Type number = {TYPE_INTEGER, 0};
  infer_number(json, &number);
  Moment moment;
  if (sample->kind == JSON_STRING)
    field->type.kind = TYPE_STRING;
  else if (sample->kind == JSON_TRUE || sample->kind == JSON_FALSE)
    field->type.kind = TYPE_BOOLEAN;
  else if (sample->kind == JSON_NUMBER)
    field->type = number;
  else if (end && end->kind == JSON_NUMBER)
    field->type = (Type){number.places ? TYPE_DECIMAL_RANGE : TYPE_INTEGER_RANGE, number.places};
  else if (end && moment_parse(end->text, &moment))
    field->type.kind = TYPE_DATETIME_RANGE;
  else
    reject(reading, json, "no attribute type fits this value; define the attribute, or make it associated data");
}

static const Field *add_field(Evolving *evolving, FieldKind kind, Fields *fields, const Fields *former, const Json *at,
                              Field field) {
  const Field *defined = former ? fields_find(former, field.name) : NULL;
  if (!defined && kind == ATTRIBUTE) infer_attribute(&evolving->reading, at, &field);
  if (defined) field = *defined;
  bool is_own = fields == &evolving->grown->fields[ATTRIBUTE]; // and not a reference's
  field.publishes = is_own && !fields->publisher && (defined ? defined->publishes : field_publishes_by_default(&field));
  return fields_add(evolving->reading.arena, fields, &field);
}

const Field *evolve_field(Evolving *evolving, FieldKind kind, const Json *at, bool localized) {
  Text name = kind == REFERENCE ? read_name(&evolving->reading, at) : read_member_name(&evolving->reading, at);
  const Fields *known = &evolving->schema->fields[kind];
  const Field *field = fields_find(known, name);
  if (field) return field;
  return add_field(evolving, kind, &grow_field(evolving, kind, known, at, name)->fields[kind],
                   evolving->former ? &evolving->former->fields[kind] : NULL, at,
                   (Field){.name = name,
                           .localized = localized,
                           .varies = evolving->in_variant && kind != ASSOCIATED,
                           .target = kind == REFERENCE ? name : TEXT("")});
}

const Field *evolve_reference_attribute(Evolving *evolving, const Field *reference, const Json *at) {
  Text name = read_member_name(&evolving->reading, at);
  const Fields *known = &evolving->schema->fields[REFERENCE].items[reference->id]->attributes;
  const Field *field = fields_find(known, name);
  if (field) return field;
  if (reference->varies)
    reject(&evolving->reading, at, "the reference " QUOTED " varies, so it cannot have attributes",
           SHOW(reference->name));
  Schema *grown = grow_field(evolving, ATTRIBUTE, known, at, name);
  const Field *former = evolving->former ? fields_find(&evolving->former->fields[REFERENCE], reference->name) : NULL;
  return add_field(evolving, ATTRIBUTE, &grown->fields[REFERENCE].items[reference->id]->attributes,
                   former ? &former->attributes : NULL, at, (Field){.name = name});
}

void evolve_locale(Evolving *evolving, const Json *at, Text locale) {
  if (!evolving->schema->declares_locales || texts_have(&evolving->schema->locales, locale)) return;
  Schema *grown = grow(evolving, EVOLVE_LOCALES, at, "the schema does not list this locale", "");
  *PUSH(evolving->reading.arena, grown->locales) = locale;
}

void evolve_prices(Evolving *evolving, const Json *at) {
  if (evolving->schema->without_prices)
    grow(evolving, EVOLVE_PRICES, at, "this type has no prices", "")->without_prices = false;
}

void evolve_hierarchy(Evolving *evolving, const Json *at) {
  if (!evolving->schema->hierarchy)
    grow(evolving, EVOLVE_HIERARCHY, at, "this type is not a hierarchy", "")->hierarchy = true;
}
