#include "model/variant_rules.h"

#include <inttypes.h>

#include "model/variants.h"

static const Json *json_of(const Json *list, const Variant *variant) {
  const Json *json = list->first;
  for (uint32_t place = 0; place < variant->place; place++) json = json->next;
  return json;
}

static void check_ids(const Reading *reading, const Entity *entity, const Json *list) {
  for (size_t i = 1; i < entity->variants.count; i++) {
    const Variant *variant = &entity->variants.items[i];
    if (variant[-1].id == variant->id)
      reject(reading, json_of(list, variant), "the id %d is given twice; variants[%u] has it too", variant->id,
             variant[-1].place + 1);
  }
}

static void check_prices(const Reading *reading, const Entity *entity, const Json *list) {
  EACH_CHILD(price, list) {
    const Json *inner_record = json_get(price, "inner_record");
    int64_t id = inner_record ? read_integer(reading, inner_record, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) : 0;
    if (inner_record && !variant_find(entity, id)) reject(reading, inner_record, "there is no variant %" PRId64, id);
  }
}

static const char *holder_name(Arena *arena, const Variant *variant) {
  return variant ? text_format(arena, "variant %d", variant->id) : "the entity itself";
}

// Between entities, this is checked at the commit.
static void check_unique(const Reading *reading, const Entity *entity, const Json *list) {
  Arena *arena = reading->arena;
  Map holders = {0};
  UniqueValues values = entity_unique_values(arena, entity);
  EACH(unique, values) {
    if (!unique->field->varies) continue;
    MapEntry *entry = map_entry(arena, &holders, unique_value_identity(arena, unique));
    const UniqueValue *first = entry->pointer ? entry->pointer : (entry->pointer = unique);
    if (first->variant == unique->variant) continue;
    Text shown = value_show(arena, unique->field->type, unique->value);
    reject(reading, json_get(json_of(list, unique->variant), "attributes"),
           QUOTED " must be unique, but %s has %.*s as %s does", SHOW(unique->field->name),
           holder_name(arena, unique->variant), SHOW(shown), holder_name(arena, first->variant));
  }
}

void variants_check(const Reading *reading, const Entity *entity, const Json *variants, const Json *prices) {
  check_ids(reading, entity, variants);
  if (entity_prices_by_variant(entity)) check_prices(reading, entity, prices);
  check_unique(reading, entity, variants);
}
