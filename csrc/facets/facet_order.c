#include "facets/facet_order.h"

#include "model/publishing.h"
#include "model/variants.h"

typedef struct {
  Item facet;
  const OrderKey *keys;
} Ranked;

static int ranked_order(const void *left, const void *right) {
  const Ranked *a = left, *b = right;
  int order = order_keys_compare(a->keys, b->keys);
  return order ? order : COMPARE(a->facet.key, b->facet.key);
}

// The values of all the variants of the facet's entity count, as far as the query sees them.
static OrderKey attribute_key(Source *source, Collators *collators, const Entity *entity, FacetOrdering ordering) {
  Arena *arena = source->arena;
  const Field *attribute = ordering.attribute;
  Text language = entity ? plan_language(source->plan, entity->schema) : (Text){0};
  VECTOR(Value) values = {0};
  for (size_t i = 0; entity && i < entity->sections.count; i++) {
    const Section *section = &entity->sections.items[i];
    if (!text_equal(section->locale, attribute->localized ? language : TEXT(""))) continue;
    if (!attribute->varies || !entity->variants.count)
      return order_key_of(collators, language, data_find(&section->data[ATTRIBUTE], attribute), ordering.descending);
    const uint64_t *seen = source->plan->with_unpublished ? NULL : published_variants(arena, entity);
    EACH(variant, entity->variants) {
      Data attributes = variant_attributes(arena, entity, variant);
      const Datum *held = data_find(&attributes, attribute);
      if (held && variant_is_among(entity, variant, seen))
        EACH(value, *held) *PUSH(arena, values) = *value;
    }
  }
  return order_key_of(collators, language, &(Datum){attribute, values.items, values.count}, ordering.descending);
}

// The usual order needs no comparison function: one number has a facet's count, and below it its place.
static Items by_count(Arena *arena, Items facets, bool descending) {
  int64_t places = (int64_t)1 << (64 - __builtin_clzll(facets.count));
  Numbers ranks = {RAW_ARRAY(arena, int64_t, facets.count), facets.count, facets.count};
  for (size_t i = 0; i < facets.count; i++)
    ranks.items[i] = (descending ? -places : places) * facets.items[i].count + (int64_t)i;
  numbers_sort(arena, &ranks);
  Items sorted = {RAW_ARRAY(arena, Item, facets.count), facets.count, facets.count};
  for (size_t i = 0; i < facets.count; i++) sorted.items[i] = facets.items[ranks.items[i] & (places - 1)];
  return sorted;
}

void facets_sort(Source *source, Collators *collators, const SummarizedReference *summarized, Items *facets) {
  size_t count = summarized->order.count;
  if (!count || facets->count < 2) return;
  bool reads_entities = false;
  EACH(ordering, summarized->order) reads_entities |= ordering->attribute != NULL;
  if (!reads_entities) {
    *facets = by_count(source->arena, *facets, summarized->order.items->descending);
    return;
  }
  VECTOR(Ranked) ranked = {0};
  EACH(facet, *facets) {
    const Entity *entity = source_find_entity(source, summarized->target, facet->key, PART_SECTIONS | PART_VARIANTS);
    OrderKey *keys = RAW_ARRAY(source->arena, OrderKey, count);
    for (size_t i = 0; i < count; i++) {
      FacetOrdering ordering = summarized->order.items[i];
      keys[i] = ordering.attribute
                    ? attribute_key(source, collators, entity, ordering)
                    : (OrderKey){.present = true, .descending = ordering.descending, .number = facet->count};
      keys[i].is_last = i + 1 == count;
    }
    *PUSH(source->arena, ranked) = (Ranked){*facet, keys};
  }
  SORT(ranked, ranked_order);
  for (size_t i = 0; i < ranked.count; i++) facets->items[i] = ranked.items[i].facet;
}
