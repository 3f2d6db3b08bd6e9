// Makes the stored form of a chunk, which chunk.h reads.
#pragma once

#include "embedded/index/chunk.h"
#include "embedded/store/table.h"

typedef enum {
  MAY_FILL = 1,   // only then can it be CELLS_BY_ROW
  WITH_TALLY = 2, // unless few of the numbers repeat
} ChunkOptions;

// The cells are in the order of their rows, and there is at least one.
Text chunk_encode(Arena *arena, const Cells *cells, unsigned options);

// The chunk under that key loses the cells of the `replaced` rows, and gains the `added` ones, which are of those rows.
// One that is not there is made, and one that is left empty is deleted.
void chunk_update(Table *table, Arena *scratch, const Key *key, const Mask *replaced, const Cells *added,
                  unsigned options);
