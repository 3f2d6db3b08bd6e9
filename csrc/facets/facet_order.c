#include "facets/facet_order.h"

#include "model/variants.h"

static int listed_order(const void *left, const void *right) {
  const ListedFacet *a = left, *b = right;
  int order = order_keys_compare(a->keys, b->keys);
  return order ? order : COMPARE(a->pk, b->pk);
}

// The values of all the variants of the facet's entity count.
static OrderKey attribute_key(Source *source, Collators *collators, const Entity *entity, FacetOrdering ordering) {
  const Field *attribute = ordering.attribute;
  Text language = source->plan->language;
  VECTOR(Value) values = {0};
  for (size_t i = 0; entity && i < entity->sections.count; i++) {
    const Section *section = &entity->sections.items[i];
    if (!text_equal(section->locale, attribute->localized ? language : TEXT(""))) continue;
    const Datum *datum = data_find(&section->data[ATTRIBUTE], attribute);
    if (!attribute->varies || !entity->variants.count)
      return order_key_of(collators, language, datum, ordering.descending);
    EACH(variant, entity->variants) {
      const Datum *own = data_find(&variant->data[ATTRIBUTE], attribute), *held = own ? own : datum;
      if (held)
        EACH(value, *held) *PUSH(source->arena, values) = *value;
    }
  }
  return order_key_of(collators, language, &(Datum){attribute, values.items, values.count}, ordering.descending);
}

void facets_sort(Source *source, Collators *collators, const SummarizedReference *summarized, ListedFacets *facets) {
  size_t count = summarized->order.count;
  if (!count || facets->count < 2) return;
  bool reads_entities = false;
  EACH(ordering, summarized->order) reads_entities |= ordering->attribute != NULL;
  EACH(facet, *facets) {
    const Entity *entity =
        reads_entities ? source_find_entity(source, summarized->target, facet->pk, PART_SECTIONS | PART_VARIANTS)
                       : NULL;
    OrderKey *keys = RAW_ARRAY(source->arena, OrderKey, count);
    for (size_t i = 0; i < count; i++) {
      FacetOrdering ordering = summarized->order.items[i];
      keys[i] = ordering.attribute
                    ? attribute_key(source, collators, entity, ordering)
                    : (OrderKey){.present = true, .descending = ordering.descending, .number = facet->count};
      keys[i].is_last = i + 1 == count;
    }
    facet->keys = keys;
  }
  SORT(*facets, listed_order);
}
