#include "facets/facet_order.h"

// What a facet is compared by under one ordering.
typedef struct FacetKey {
  bool present, descending, is_last;
  Text text;
  int64_t number, end; // `end` is that of a range
} FacetKey;

static int key_order(const FacetKey *a, const FacetKey *b) {
  if (!a->present || !b->present) return b->present - a->present;
  int order = text_compare(a->text, b->text);
  if (!order) order = a->number != b->number ? COMPARE(a->number, b->number) : COMPARE(a->end, b->end);
  return a->descending ? COMPARE(0, order) : order;
}

static int listed_order(const void *left, const void *right) {
  const ListedFacet *a = left, *b = right;
  for (size_t i = 0;; i++) {
    int order = key_order(&a->keys[i], &b->keys[i]);
    if (order) return order;
    if (a->keys[i].is_last) return COMPARE(a->pk, b->pk);
  }
}

static const Datum *datum_of(const Entity *entity, const Field *attribute, Text language) {
  EACH(section, entity->sections)
    if (text_equal(section->locale, attribute->localized ? language : TEXT("")))
      EACH(datum, section->data[ATTRIBUTE])
        if (datum->field == attribute) return datum;
  return NULL;
}

// Of several values, the one that would come first.
static FacetKey attribute_key(Source *source, Collators *collators, const Entity *entity, FacetOrdering ordering) {
  const Field *attribute = ordering.attribute;
  Text language = source->plan->language;
  const Datum *datum = entity ? datum_of(entity, attribute, language) : NULL;
  FacetKey best = {.present = false};
  if (!datum) return best;
  EACH(value, *datum) {
    FacetKey key = {.present = true, .descending = ordering.descending};
    if (field_is_collated(attribute)) {
      key.text = collation_key(collators, source->arena, language, value->text);
    } else if (type_is_text(attribute->type)) {
      key.text = value->text;
    } else {
      key.number = value->from.number;
      key.end = type_is_range(attribute->type) ? value->to.number : 0;
    }
    if (key_order(&key, &best) < 0) best = key;
  }
  return best;
}

void facets_sort(Source *source, Collators *collators, const SummarizedReference *summarized, ListedFacets *facets) {
  size_t count = summarized->order.count;
  if (!count || facets->count < 2) return;
  bool reads_entities = false;
  EACH(ordering, summarized->order) reads_entities |= ordering->attribute != NULL;
  EACH(facet, *facets) {
    const Entity *entity =
        reads_entities ? source_find_entity(source, summarized->target, facet->pk, PART_SECTIONS) : NULL;
    FacetKey *keys = RAW_ARRAY(source->arena, FacetKey, count);
    for (size_t i = 0; i < count; i++) {
      FacetOrdering ordering = summarized->order.items[i];
      keys[i] = ordering.attribute
                    ? attribute_key(source, collators, entity, ordering)
                    : (FacetKey){.present = true, .descending = ordering.descending, .number = facet->count};
      keys[i].is_last = i + 1 == count;
    }
    facet->keys = keys;
  }
  SORT(*facets, listed_order);
}
