// Makes the sort keys of rows, a chunk at a time.
#pragma once

#include "embedded/index/sort_key.h"
#include "embedded/read/reader.h"

typedef struct KeyMaker {
  Reader *reader;
  const Ordering *ordering;
  const RowSet *scope; // has the variants of the rows
  const Column *column, *of_variants, *targets;
  bool collates;   // the stored sort keys are of another ICU, so they are made from the texts
  RowSet chosen;   // that pass its filter, or have one of its keys
  KeyIndex places; // of those keys
  const struct Scores *scores;
  struct KeyMaker *boosters; // for each of its boosts
} KeyMaker;

KeyMaker key_maker_new(Reader *reader, const Ordering *ordering, const RowSet *scope);

// The lowest `number` that a row of the chunk can have.
int64_t key_maker_bound(const KeyMaker *maker, uint32_t chunk);

// Writes the keys of the rows that have one, and returns how many. It may leave out those that come after `worst`.
// Without a `worst`, the rows that have no key are left in `rows`.
size_t key_maker_fill(const KeyMaker *maker, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys);
