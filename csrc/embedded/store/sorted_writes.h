// Writes that wait, to be made in the order of their keys. Then each page is changed once, and filled.
// They come in sorted *runs*, and are merged. Many wait in a nameless file beside the catalog, if one can be made
// there.
#pragma once

#include "embedded/store/table.h"

typedef struct SortedWrites SortedWrites;

SortedWrites *sorted_writes_new(Arena *arena, Table *table);

// Each key once. A value without data deletes it.
void sorted_writes_add(SortedWrites *writes, const Key *key, Text value);

// Between a key and a lower one.
void sorted_writes_end_run(SortedWrites *writes);

// Once, after the last run has ended.
void sorted_writes_apply(SortedWrites *writes);
