#include "query/order_key.h"

static int key_order(const OrderKey *a, const OrderKey *b) {
  if (!a->present || !b->present) return b->present - a->present;
  int order = text_compare(a->text, b->text);
  if (!order) order = a->number != b->number ? COMPARE(a->number, b->number) : COMPARE(a->end, b->end);
  return a->descending ? COMPARE(0, order) : order;
}

OrderKey order_key_of(Collators *collators, Text language, const Datum *datum, bool descending) {
  OrderKey best = {.present = false};
  if (!datum) return best;
  const Field *attribute = datum->field;
  EACH(value, *datum) {
    OrderKey key = {.present = true, .descending = descending};
    if (field_is_collated(attribute)) {
      key.text = field_sort_key(collators, collators->arena, attribute, language, value->text);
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

int order_keys_compare(const OrderKey *a, const OrderKey *b) {
  for (;; a++, b++) {
    int order = key_order(a, b);
    if (order || a->is_last) return order;
  }
}
