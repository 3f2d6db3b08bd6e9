#include "model/entity_read.h"

#include "base/limits.h"
#include "model/price_json.h"
#include "model/variant_rules.h"
#include "model/variants.h"

EntityName entity_read_name(const Reading *reading, Json *json) {
  expect_object(reading, json);
  EntityName name = {.type = read_name(reading, require_member(reading, json, json_get(json, "type"), "type"))};
  json->key = name.type;
  const Json *pk = json_get(json, "pk");
  const Json *version = json_get(json, "version");
  if (pk) {
    name.pk = read_key(reading, pk);
    json->key = text_of(text_format(reading->arena, "%.*s %d", SHOW(name.type), name.pk));
  }
  if (version) name.version = read_integer(reading, version, 1, MAX_SAFE_INTEGER);
  return name;
}

static Datum read_attribute(const Reading *reading, const Field *field, const Json *json) {
  size_t count = field->array ? expect_list(reading, json)->count : 1;
  Value *values = RAW_ARRAY(reading->arena, Value, count);
  const Json *item = field->array ? json->first : json;
  for (size_t i = 0; i < count; i++, item = item->next) values[i] = value_read(reading, field->type, item);
  return (Datum){field, values, count};
}

static Datum read_associated(const Reading *reading, const Field *field, const Json *json) {
  Value value = {.text = json_encode(reading->arena, json)};
  return (Datum){field, arena_copy(reading->arena, &value, sizeof value), 1};
}

static int datum_order(const void *a, const void *b) {
  return COMPARE(((const Datum *)a)->field->id, ((const Datum *)b)->field->id);
}

static void sort_data(const Reading *reading, const Json *object, Data *data) {
  SORT(*data, datum_order);
  for (size_t i = 1; i < data->count; i++)
    if (datum_order(&data->items[i - 1], &data->items[i]) == 0)
      reject(reading, object, QUOTED " is given twice", SHOW(data->items[i].field->name));
}

// An empty list is null, and says nothing about the type of a new attribute.
static bool says_nothing(const Json *member, const Fields *attributes) {
  return member->kind == JSON_NULL ||
         (attributes && member->kind >= JSON_ARRAY && !member->count && !fields_find(attributes, member->key));
}

static void check_for_variant(const Evolving *evolving, FieldKind kind, const Field *field, const Json *at) {
  if (!evolving->in_variant) return;
  if (field->localized) reject(&evolving->reading, at, "is localized, so a variant cannot have it");
  if (kind != ASSOCIATED && !field->varies)
    reject(&evolving->reading, at, "the %s " QUOTED " does not vary; mark it 'varies' in the schema",
           FIELD_KIND_NAMES[kind], SHOW(field->name));
}

static Data read_data(Evolving *evolving, FieldKind kind, const Json *object, bool localized) {
  const Reading *reading = &evolving->reading;
  Data data = {0};
  expect_object(reading, object);
  EACH_CHILD(member, object) {
    bool may_be_untyped = kind == ATTRIBUTE && !evolving->former;
    if (says_nothing(member, may_be_untyped ? &evolving->schema->fields[kind] : NULL)) continue;
    const Field *field = evolve_field(evolving, kind, member, localized);
    check_for_variant(evolving, kind, field, member);
    if (field->localized != localized)
      reject(reading, member,
             localized ? "is not localized, so it belongs outside 'localized'"
                       : "is localized, so it belongs under 'localized' and a locale");
    Datum datum = (kind == ATTRIBUTE ? read_attribute : read_associated)(reading, field, member);
    *PUSH(reading->arena, data) = datum;
  }
  sort_data(reading, object, &data);
  return data;
}

static Section read_section(Evolving *evolving, Text locale, const Json *const parts[2]) {
  Section section = {.locale = locale};
  section.data[ATTRIBUTE] = read_data(evolving, ATTRIBUTE, parts[ATTRIBUTE], locale.size);
  section.data[ASSOCIATED] = read_data(evolving, ASSOCIATED, parts[ASSOCIATED], locale.size);
  return section;
}

static bool has_values(const Section *section) {
  EACH(datum, section->data[ATTRIBUTE])
    if (datum->count) return true;
  return section->data[ASSOCIATED].count;
}

static int section_order(const void *a, const void *b) {
  return text_compare(((const Section *)a)->locale, ((const Section *)b)->locale);
}

static void read_localized(Evolving *evolving, const Json *object, Entity *entity) {
  const Reading *reading = &evolving->reading;
  expect_object(reading, object);
  EACH_CHILD(member, object) {
    if (member->kind == JSON_NULL) continue;
    Text locale = member->key;
    if (!locale_normalize(reading->arena, &locale)) reject(reading, member, "not a locale such as en-US");
    const Json *parts[2];
    read_members(reading, member, (const char *const[]){"attributes", "associated_data", NULL}, parts);
    Section section = read_section(evolving, locale, parts);
    if (!has_values(&section)) continue;
    evolve_locale(evolving, member, locale);
    *PUSH(reading->arena, entity->sections) = section;
  }
  SORT(entity->sections, section_order);
  for (size_t i = 1; i < entity->sections.count; i++)
    if (section_order(&entity->sections.items[i - 1], &entity->sections.items[i]) == 0)
      reject(reading, object, QUOTED " is given twice", SHOW(entity->sections.items[i].locale));
}

static Reference read_reference(Evolving *evolving, const Json *json) {
  const Reading *reading = &evolving->reading;
  // The last two are what a query has added, and are passed over.
  enum { NAME, PK, GROUP, ATTRIBUTES, ENTITY, GROUP_ENTITY, KEY_COUNT };
  static const char *const keys[] = {"name", "pk", "group", "attributes", "entity", "group_entity", NULL};
  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  Reference reference = {0};
  reference.field = evolve_field(evolving, REFERENCE, require_member(reading, json, found[NAME], "name"), false);
  check_for_variant(evolving, REFERENCE, reference.field, json);
  reference.pk = read_key(reading, require_member(reading, json, found[PK], "pk"));
  if (found[GROUP]) reference.group = read_key(reading, found[GROUP]);
  expect_object(reading, found[ATTRIBUTES]);
  EACH_CHILD(member, found[ATTRIBUTES]) {
    if (says_nothing(member, &reference.field->attributes)) continue;
    Datum datum = read_attribute(reading, evolve_reference_attribute(evolving, reference.field, member), member);
    *PUSH(reading->arena, reference.attributes) = datum;
  }
  sort_data(reading, found[ATTRIBUTES], &reference.attributes);
  return reference;
}

static EntityReferences read_references(Evolving *evolving, const Json *list) {
  EntityReferences references = {0};
  expect_list(&evolving->reading, list);
  EACH_CHILD(json, list) {
    Reference reference = read_reference(evolving, json);
    *PUSH(evolving->reading.arena, references) = reference;
  }
  SORT(references, reference_order);
  EACH(reference, references)
    if (reference > references.items && reference[-1].field->id == reference->field->id &&
        reference[-1].pk == reference->pk)
      reject(&evolving->reading, list, "%.*s %d is given twice", SHOW(reference->field->name), reference->pk);
  return references;
}

static Variant read_variant(Evolving *evolving, const Json *json, uint32_t place, int32_t *last_id) {
  enum { ATTRIBUTES, ASSOCIATED_DATA, REFERENCES, ID, KEY_COUNT };
  const Json *found[KEY_COUNT];
  read_members(&evolving->reading, json,
               (const char *const[]){"attributes", "associated_data", "references", "id", NULL}, found);
  if (!found[ID] && *last_id == INT32_MAX)
    reject(&evolving->reading, json, "needs an id, as the highest has been used");
  int32_t id = found[ID] ? read_key(&evolving->reading, found[ID]) : *last_id ? ++*last_id : (int32_t)place + 1;
  Section own = read_section(evolving, TEXT(""), found);
  return (Variant){
      id, place, {own.data[ATTRIBUTE], own.data[ASSOCIATED]}, read_references(evolving, found[REFERENCES])};
}

static int variant_order(const void *left, const void *right) {
  const Variant *a = left, *b = right;
  return a->id != b->id ? COMPARE(a->id, b->id) : COMPARE(a->place, b->place);
}

static void read_variants(Evolving *evolving, const Json *list, Entity *entity) {
  const Reading *reading = &evolving->reading;
  if (!expect_list(reading, list)) return;
  if (list->count > MAX_INNER_RECORDS)
    reject_over_limit(reading, list, "an entity may have %d variants at most", MAX_INNER_RECORDS);
  evolving->in_variant = true;
  EACH_CHILD(json, list) {
    Variant variant = read_variant(evolving, json, (uint32_t)entity->variants.count, &entity->last_variant_id);
    *PUSH(reading->arena, entity->variants) = variant;
  }
  evolving->in_variant = false;
  SORT(entity->variants, variant_order);
  EACH(variant, entity->variants)
    if (variant->id >= entity->last_variant_id) entity->last_variant_id = 0;
}

Entity entity_read(Evolving *evolving, const Json *json) {
  enum {
    ATTRIBUTES,
    ASSOCIATED_DATA,
    LOCALIZED,
    REFERENCES,
    PRICES,
    HANDLING,
    PARENT,
    ORDER,
    PARTIAL,
    VARIANTS,
    LAST_VARIANT_ID,
    KEY_COUNT = 15
  };
  static const char *const keys[KEY_COUNT + 1] = {"attributes", "associated_data", "localized",       "references",
                                                  "prices",     "price_handling",  "parent",          "order",
                                                  "partial",    "variants",        "last_variant_id", "type",
                                                  "pk",         "version",         "selling_price",   NULL};
  const Reading *reading = &evolving->reading;
  const Json *found[KEY_COUNT];
  read_members(reading, json, keys, found);
  if (read_flag(reading, found[PARTIAL], false))
    reject(reading, json, "this record is partial, and writing it would lose the rest; use get or update");

  Entity entity = {0};
  if (found[PARENT]) entity.parent = read_key(reading, found[PARENT]);
  if (found[ORDER]) entity.order = read_integer(reading, found[ORDER], -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER);
  if (entity.parent || entity.order) evolve_hierarchy(evolving, found[entity.parent ? PARENT : ORDER]);

  if (found[LAST_VARIANT_ID]) entity.last_variant_id = read_key(reading, found[LAST_VARIANT_ID]);

  // First, so that a new field which the entity and its variants both use is added as one that varies.
  read_variants(evolving, found[VARIANTS], &entity);
  Section common = read_section(evolving, TEXT(""), found);
  *PUSH(reading->arena, entity.sections) = common;
  read_localized(evolving, found[LOCALIZED], &entity);
  entity.references = read_references(evolving, found[REFERENCES]);

  if (found[HANDLING]) entity.handling = (PriceHandling)read_choice(reading, found[HANDLING], HANDLING_NAMES);
  entity.prices = prices_read(reading, schema_price_type(evolving->schema), found[PRICES]);
  if (entity.prices.count) evolve_prices(evolving, found[PRICES]);
  entity.schema = evolving->schema;
  if (entity.variants.count) variants_check(reading, &entity, found[VARIANTS], found[PRICES]);
  return entity;
}
