#include "model/publishing.h"

#include "model/spread.h"
#include "model/variants.h"

static size_t count_unpublished_variants(const Entity *entity) {
  const Field *publisher = schema_publisher(entity->schema);
  size_t count = 0;
  if (publisher && publisher->varies)
    EACH(variant, entity->variants) count += data_say_false(&variant->data[ATTRIBUTE], publisher);
  return count;
}

bool entity_is_published(const Entity *entity) {
  const Field *publisher = schema_publisher(entity->schema);
  if (!publisher) return true;
  if (data_say_false(&entity->sections.items->data[ATTRIBUTE], publisher)) return false;
  return !entity->variants.count || count_unpublished_variants(entity) < entity->variants.count;
}

const uint64_t *published_variants(Arena *arena, const Entity *entity) {
  if (!count_unpublished_variants(entity)) return NULL;
  uint64_t *published = NEW_ARRAY(arena, uint64_t, entity_variant_words(entity));
  for (size_t i = 0; i < entity->variants.count; i++)
    if (!data_say_false(&entity->variants.items[i].data[ATTRIBUTE], schema_publisher(entity->schema)))
      published[i / 64] |= (uint64_t)1 << i % 64;
  return published;
}
