// Applies one constraint to rows of one chunk, by what each row has as a whole.
#pragma once

#include "embedded/filter/matcher.h"

typedef struct {
  Reader *reader;
  Arena *scratch; // for one constraint
  uint32_t chunk;
} Run;

// Keeps the rows that pass a matcher which has no filters below it.
void match_rows(const Run *run, Matcher *matcher, Mask *rows);

// A bit for each cell of the matcher's column: whether it passes. Only those of `rows`, which are present, count.
const uint64_t *match_cells(const Run *run, const Matcher *matcher, const Chunk *chunk, const Mask *rows);

// No row before the chunk that this returns can match, from `chunk` on.
uint32_t match_first_chunk(Reader *reader, Matcher *matcher, uint32_t chunk);
