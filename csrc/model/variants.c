#include "model/variants.h"

#include "base/buffer.h"

const Variant *variant_search(const Entity *entity, int64_t id) {
  const Variant *variants = entity->variants.items;
  size_t low = 0, high = entity->variants.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (variants[middle].id == id) return &variants[middle];
    if (variants[middle].id < id)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

static int field_order(const void *a, const void *b) {
  return COMPARE(((const Datum *)a)->field->id, ((const Datum *)b)->field->id);
}

const Datum *data_find(const Data *data, const Field *field) {
  return data->count ? bsearch(&(Datum){.field = field}, data->items, data->count, sizeof(Datum), field_order) : NULL;
}

Data variant_attributes(Arena *arena, const Entity *entity, const Variant *variant) {
  const Data *own = &variant->data[ATTRIBUTE], *common = &entity->sections.items->data[ATTRIBUTE];
  Data data = {RAW_ARRAY(arena, Datum, own->count + common->count), 0, own->count + common->count};
  for (size_t i = 0, j = 0; i < own->count || j < common->count;) {
    int order = i == own->count ? 1 : j == common->count ? -1 : field_order(&own->items[i], &common->items[j]);
    if (order <= 0 && variant_overrides(entity, own->items[i].field))
      data.items[data.count++] = own->items[i];
    else if (order >= 0 && common->items[j].field->varies)
      data.items[data.count++] = common->items[j];
    i += order <= 0;
    j += order >= 0;
  }
  return data;
}

const Field *schema_stock(const Schema *schema) {
  const Field *field = fields_find(&schema->fields[ATTRIBUTE], TEXT("in_stock"));
  return field && field->varies && field->type.kind == TYPE_BOOLEAN && !field->array ? field : NULL;
}

const uint64_t *variants_prefer_stock(Arena *arena, const Entity *entity, const uint64_t *set) {
  const Field *stock = entity->variants.count ? schema_stock(entity->schema) : NULL;
  if (!stock) return set;
  const Datum *inherited = data_find(&entity->sections.items->data[ATTRIBUTE], stock);
  uint64_t *stocked = NULL;
  for (size_t i = 0; i < entity->variants.count; i++) {
    const Variant *variant = &entity->variants.items[i];
    if (!variant_is_among(entity, variant, set)) continue;
    const Datum *own = data_find(&variant->data[ATTRIBUTE], stock), *datum = own ? own : inherited;
    if (!datum || !datum->items->point.number) continue;
    if (!stocked) stocked = NEW_ARRAY(arena, uint64_t, (entity->variants.count + 63) / 64);
    stocked[i / 64] |= (uint64_t)1 << i % 64;
  }
  return stocked ? stocked : set;
}

int reference_order(const void *left, const void *right) {
  const Reference *a = left, *b = right;
  if (a->field->id != b->field->id) return text_compare(a->field->name, b->field->name);
  return a->pk != b->pk ? COMPARE(a->pk, b->pk) : COMPARE(a->group, b->group);
}

EntityReferences variant_references(Arena *arena, const Entity *entity, const Variant *variant) {
  EntityReferences references = {0};
  Numbers groups = {0};
  EACH(own, variant->references) {
    *PUSH(arena, references) = *own;
    *PUSH(arena, groups) = reference_group_number(own);
  }
  numbers_make_set(&groups);
  EACH(reference, entity->references)
    if (reference->field->varies && !numbers_have(&groups, reference_group_number(reference)))
      *PUSH(arena, references) = *reference;
  SORT(references, reference_order);
  return references;
}

EntityReferences entity_named_references(Arena *arena, const Entity *entity) {
  if (!entity->variants.count) return entity->references;
  EntityReferences named = {0};
  EACH(reference, entity->references) *PUSH(arena, named) = *reference;
  EACH(variant, entity->variants)
    EACH(own, variant->references) *PUSH(arena, named) = *own;
  SORT(named, reference_order);
  size_t kept = 0;
  EACH(reference, named)
    if (!kept || reference_order(&named.items[kept - 1], reference)) named.items[kept++] = *reference;
  named.count = kept;
  return named;
}

static void add_unique_values(Arena *arena, UniqueValues *values, const Data *data, Text locale,
                              const Variant *variant) {
  EACH(datum, *data)
    if (datum->field->unique)
      EACH(value, *datum) *PUSH(arena, *values) = (UniqueValue){datum->field, locale, value, variant};
}

UniqueValues entity_unique_values(Arena *arena, const Entity *entity) {
  UniqueValues values = {0};
  EACH(section, entity->sections) add_unique_values(arena, &values, &section->data[ATTRIBUTE], section->locale, NULL);
  EACH(variant, entity->variants) add_unique_values(arena, &values, &variant->data[ATTRIBUTE], TEXT(""), variant);
  return values;
}

Text unique_value_identity(Arena *arena, const UniqueValue *unique) {
  Buffer identity = {.arena = arena};
  buffer_varint(&identity, unique->field->id);
  buffer_sized(&identity, unique->locale);
  buffer_text(&identity, value_identity(arena, unique->field->type, unique->value));
  return buffer_view(&identity);
}
