// Applies a Test to the cells of a chunk.
#pragma once

#include "embedded/index/chunk.h"
#include "query/filter.h"

// A bit for each cell, in the arena. Only the words that have bits of `cells` are written.
uint64_t *test_cells(Arena *arena, const Test *test, const Chunk *chunk, CellRange cells);
