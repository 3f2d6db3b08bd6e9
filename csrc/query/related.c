// Runs a filter on the references of a record that has been read, where no index can help.
// spec/catalog/rules/filters_spec.lua holds this and the rule's other forms to one table of cases.
#include "query/related.h"

#include "model/variants.h"
#include "query/order_key.h"

static bool passes(const Numbers *found, const Filter *filter, const Reference *reference) {
  if (filter->kind == FILTER_KEYS) {
    EACH(position, filter->havings)
      if (numbers_have(&found[*position], reference->pk)) return true;
    return numbers_have(&filter->keys, reference->pk);
  }
  if (filter->kind == FILTER_ATTRIBUTE) {
    const Datum *datum = data_find(&reference->attributes, filter->attribute);
    for (size_t i = 0; datum && i < datum->count; i++)
      if (test_passes(filter->test, &datum->items[i])) return true;
    return false;
  }
  bool decisive = filter->kind != FILTER_AND; // what a child must give to settle it
  EACH(child, filter->children)
    if (passes(found, *child, reference) == decisive) return filter->kind == FILTER_OR;
  return filter->kind != FILTER_OR;
}

typedef struct {
  Reference reference;
  const OrderKey *keys;
} Ranked;

static int ranked_order(const void *left, const void *right) {
  const Ranked *a = left, *b = right;
  int order = order_keys_compare(a->keys, b->keys);
  return order ? order : reference_order(&a->reference, &b->reference);
}

static void sort_references(Arena *arena, const Orderings *order, EntityReferences *references) {
  Collators collators = {.arena = arena};
  VECTOR(Ranked) ranked = {0};
  EACH(reference, *references) {
    OrderKey *keys = RAW_ARRAY(arena, OrderKey, order->count), *next = keys;
    EACH(ordering, *order)
      *next++ = order_key_of(&collators, (Text){0}, data_find(&reference->attributes, ordering->attribute),
                             ordering->descending);
    next[-1].is_last = true;
    *PUSH(arena, ranked) = (Ranked){*reference, keys};
  }
  SORT(ranked, ranked_order);
  for (size_t i = 0; i < ranked.count; i++) references->items[i] = ranked.items[i].reference;
}

EntityReferences related_choose(Arena *arena, const Numbers *found, const Related *related, EntityReferences all) {
  EntityReferences chosen = {0};
  EACH(reference, all)
    if (!related->filter || passes(found, related->filter, reference)) *PUSH(arena, chosen) = *reference;
  if (related->order.count) sort_references(arena, &related->order, &chosen);
  chosen.count = MIN(chosen.count, (size_t)related->top);
  return chosen;
}
