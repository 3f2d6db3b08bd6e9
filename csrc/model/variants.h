// A variant is its entity with its own values in place: an attribute by name, and references by name and group.
#pragma once

#include "model/entity.h"

const Variant *variant_search(const Entity *entity, int64_t id);

// NULL if there is none. Ids mostly count from 1.
static inline const Variant *variant_find(const Entity *entity, int64_t id) {
  bool is_in_place = (uint64_t)id - 1 < entity->variants.count && entity->variants.items[id - 1].id == id;
  return is_in_place ? &entity->variants.items[id - 1] : variant_search(entity, id);
}

// `set` has a bit for each variant (spread.h), or is NULL for all.
static inline bool variant_is_among(const Entity *entity, const Variant *variant, const uint64_t *set) {
  size_t number = (size_t)(variant - entity->variants.items);
  return !set || set[number / 64] >> number % 64 & 1;
}

// Whether each variant has an offer of its own. Otherwise all have the entity's.
static inline bool entity_prices_by_variant(const Entity *entity) {
  return entity->variants.count && entity->handling == HANDLING_FIRST_OCCURRENCE;
}

// What a variant ends up with of the fields that vary, its own or inherited.
Data variant_attributes(Arena *arena, const Entity *entity, const Variant *variant);
EntityReferences variant_references(Arena *arena, const Entity *entity, const Variant *variant);

// The boolean `in_stock`, if it varies. Otherwise NULL.
const Field *schema_stock(const Schema *schema);

// Those of a set that are in stock, or the set itself if none is.
const uint64_t *variants_prefer_stock(Arena *arena, const Entity *entity, const uint64_t *set);

// NULL if the field has no datum there.
const Datum *data_find(const Data *data, const Field *field);

// Whether a boolean attribute has a value there, and that is false.
static inline bool data_say_false(const Data *data, const Field *attribute) {
  const Datum *datum = data_find(data, attribute);
  return datum && !datum->items->point.number;
}

// Whether a variant's own value takes the place of the entity's. An entity that is unpublished stays so.
static inline bool variant_overrides(const Entity *entity, const Field *attribute) {
  return !attribute->publishes || !data_say_false(&entity->sections.items->data[ATTRIBUTE], attribute);
}

// Equal for the references that a variant replaces together.
static inline int64_t reference_group_number(const Reference *reference) {
  return (int64_t)reference->field->id << 32 | reference->group;
}

// By name, key and group; for qsort.
int reference_order(const void *left, const void *right);

// Those that the entity or one of its variants names, each once, whether or not a variant ends up with it.
EntityReferences entity_named_references(Arena *arena, const Entity *entity);

// A value of a unique attribute, where it is written.
typedef struct {
  const Field *field;
  Text locale;
  const Value *value;
  const Variant *variant; // NULL if it is on the entity
} UniqueValue;

typedef VECTOR(UniqueValue) UniqueValues;

// The entity's own come first. It needs UNIQUE_PARTS.
UniqueValues entity_unique_values(Arena *arena, const Entity *entity);
#define UNIQUE_PARTS (PART_SECTIONS | PART_VARIANTS)

// Bytes that are equal exactly when two of them clash.
Text unique_value_identity(Arena *arena, const UniqueValue *unique);
