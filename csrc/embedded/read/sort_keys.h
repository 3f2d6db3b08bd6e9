// What rows are compared by under one ordering.
#pragma once

#include "embedded/read/reader.h"

// Compared by `number`, and then by the rest. The lowest comes first, whichever way the ordering goes.
typedef struct {
  int64_t number; // of a text, its first bytes
  const char *text;
  int64_t rest; // the size of the text, or the end of a range
  uint32_t row;
} SortKey;

typedef struct {
  Reader *reader;
  const Ordering *ordering;
  const RowSet *scope; // has the variants of the rows
  const Column *column, *of_variants, *targets;
  bool collates;   // the stored sort keys are of another ICU, so they are made from the texts
  RowSet chosen;   // that pass its filter, or have one of its keys
  KeyIndex places; // of those keys
  const struct Scores *scores;
} KeyMaker;

KeyMaker key_maker_new(Reader *reader, const Ordering *ordering, const RowSet *scope);

INLINE int sort_key_compare(const SortKey *a, const SortKey *b, bool descending) {
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  int order = a->text ? text_compare((Text){a->text, (size_t)a->rest}, (Text){b->text, (size_t)b->rest})
                      : COMPARE(a->rest, b->rest);
  return descending ? -order : order;
}

// The lowest `number` that a row of the chunk can have.
int64_t key_maker_bound(const KeyMaker *maker, uint32_t chunk);

// Writes the keys of the rows that have one, and returns how many. It may leave out those that come after `worst`.
// Without a `worst`, the rows that have no key are left in `rows`.
size_t key_maker_fill(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys);
