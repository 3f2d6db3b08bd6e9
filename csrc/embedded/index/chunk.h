// One column's cells for CHUNK_ROWS rows. A row has any number of cells, and a cell has a number in each lane.
#pragma once

#include "embedded/index/bits.h"
#include "embedded/index/lane.h"

enum { MAX_LANES = 6 };
enum { MAX_LISTED_ROWS = sizeof(Mask) / sizeof(uint16_t) - 1 }; // more are stored as a mask

typedef struct {
  uint32_t row; // within the chunk
  int64_t lanes[MAX_LANES];
  Text text; // if it has `data`, the first lane is stored as its position among the chunk's sorted texts
} Cell;

typedef VECTOR(Cell) Cells;

typedef enum {
  CELLS_BY_ROW,  // cell i is row i's; an absent row has a filler
  CELLS_BY_RANK, // cell i belongs to the i-th present row
  CELLS_GROUPED, // the i-th present row has those from `starts[i]` to `starts[i + 1]`
} CellLayout;

typedef struct {
  Mask present;
  uint16_t ranks[CHUNK_WORDS]; // how many rows are present before each word
  CellLayout layout;
  uint32_t count; // of cells
  Lane starts, lanes[MAX_LANES];
  uint32_t text_count, tally_count;
  Lane text_starts;
  Text texts; // or in their place, the tally
} Chunk;

void chunk_parse(Text bytes, Chunk *chunk);
Cells chunk_decode(Arena *arena, const Chunk *chunk);

// The different numbers of a chunk's first lane, and how many cells have each. It has none if none was stored.
typedef struct {
  size_t count;
  Lane numbers, cells;
} ChunkTally;

ChunkTally chunk_tally(const Chunk *chunk);

typedef struct {
  size_t first, end;
} CellRange;

INLINE size_t chunk_rank(const Chunk *chunk, size_t row) {
  assert(row < CHUNK_ROWS);
  return chunk->ranks[row / 64] + bits_in(chunk->present.words[row / 64] & bits_below(row));
}

// Of a row that is present.
INLINE CellRange chunk_cells(const Chunk *chunk, size_t row) {
  if (chunk->layout == CELLS_BY_ROW) return (CellRange){row, row + 1};
  assert(bit_get(chunk->present.words, row));
  size_t rank = chunk_rank(chunk, row);
  if (chunk->layout == CELLS_BY_RANK) return (CellRange){rank, rank + 1};
  return (CellRange){(size_t)lane_at(&chunk->starts, rank), (size_t)lane_at(&chunk->starts, rank + 1)};
}

#define EACH_CELL(cell, chunk, row)                                                                                    \
  for (CellRange cell##_range = chunk_cells(chunk, row); cell##_range.end; cell##_range.end = 0)                       \
    for (size_t cell = cell##_range.first; (cell) < cell##_range.end; (cell)++)

// From the first cell of those rows to their last. They are present, and there is at least one.
CellRange chunk_cell_range(const Chunk *chunk, const Mask *rows);

// Ranges that hold the cells of those rows. Unless the rows are sparse it may be one, with other rows' cells too.
typedef VECTOR(CellRange) CellRuns;
CellRuns chunk_runs(Arena *arena, const Chunk *chunk, const Mask *rows);

static inline Text chunk_text(const Chunk *chunk, size_t position) {
  if (position >= chunk->text_count) fail_damaged();
  size_t start = (size_t)lane_at(&chunk->text_starts, position),
         end = (size_t)lane_at(&chunk->text_starts, position + 1);
  if (start > end || end > chunk->texts.size) fail_damaged();
  return (Text){chunk->texts.data + start, end - start};
}

// How many of the chunk's texts come before `text`, or with `through`, up to it.
int64_t chunk_text_rank(const Chunk *chunk, Text text, bool through);

// Keeps the rows that have one of the marked cells.
void chunk_keep_rows(const Chunk *chunk, const uint64_t *marked, Mask *rows);
