#include "facets/value_counts.h"

static int order_of_texts(const void *left, const void *right) {
  const ValueCount *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : text_compare(a->value.text, b->value.text);
}

static int order_of_numbers(const void *left, const void *right) {
  const ValueCount *a = left, *b = right;
  return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->value.point.number, b->value.point.number);
}

void value_counts_write(Source *source, Output *out, Scope *scope, const ValueCountRequest *request) {
  const Field *attribute = request->attribute;
  ValueCounts counts = source->count_values(source, scope, attribute);
  SORT(counts, type_is_text(attribute->type) ? order_of_texts : order_of_numbers);
  counts.count = MIN(counts.count, (size_t)request->top);
  open_array(out, attribute->name, counts.count);
  EACH(counted, counts) {
    open_object(out, NO_KEY);
    value_write(out, TEXT("value"), attribute->type, &counted->value);
    out->integer(out, TEXT("count"), counted->count);
    close_object(out);
  }
  close_array(out);
}
