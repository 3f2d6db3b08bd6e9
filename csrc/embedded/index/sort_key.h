// What a row is compared by under one ordering. A localized string has a sort key that ICU made at write time. Under
// another version of ICU, readers make those on the fly, and the first write stores them anew.
#pragma once

#include "embedded/index/lane.h"

// Compared by `number`, and then by the rest. The lowest comes first, whichever way the ordering goes.
typedef struct {
  int64_t number; // of a text, its first bytes
  const char *text;
  int64_t rest; // the size of the text, or the end of a range
  uint32_t row;
} SortKey;

INLINE int sort_key_compare(const SortKey *a, const SortKey *b, bool descending) {
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  int order = a->text ? text_compare((Text){a->text, (size_t)a->rest}, (Text){b->text, (size_t)b->rest})
                      : COMPARE(a->rest, b->rest);
  return descending ? -order : order;
}
