// A stored chunk: whatever chunk_parse accepts must be safe to read in every way.
#include "harness.h"

#include "embedded/filter/value_test.h"
#include "embedded/index/chunk_write.h"

enum { MOST_CELLS = 1 << 18 }; // with lanes of no width, a few bytes can claim billions

// As counting facets does.
static void index_by_distance(Arena *arena, const Lane *lane, size_t count) {
  uint64_t spread = (uint64_t)lane->bounds.high - (uint64_t)lane->bounds.low;
  if (spread > UINT16_MAX) return;
  uint32_t *counts = NEW_ARRAY(arena, uint32_t, spread + 1);
  for (size_t i = 0; i < count; i++) counts[lane_distance(lane, i)]++;
}

void try_input(Arena *arena, Text input) {
  Chunk chunk;
  chunk_parse(input, &chunk);
  if (chunk.count > MOST_CELLS) return;
  index_by_distance(arena, &chunk.lanes[0], chunk.count);
  ChunkTally tally = chunk_tally(&chunk);
  index_by_distance(arena, &tally.numbers, tally.count);
  chunk_runs(arena, &chunk, &chunk.present);

  int64_t numbers[] = {0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 1000};
  const Test tests[] = {{.kind = TEST_INTERVAL, .interval = {2, 300}},
                        {.kind = TEST_NUMBER_SET, .numbers = {numbers, COUNT_OF(numbers), 0}},
                        {.kind = TEST_RANGE, .interval = {2, 300}, .end_interval = {5, 70000}},
                        {.kind = TEST_PREFIX, .text = TEXT("r")},
                        {.kind = TEST_LIKE, .text = TEXT("%e_-%")}};
  for (size_t i = 0; i < COUNT_OF(tests); i++) {
    Mask rows = chunk.present;
    chunk_keep_rows(&chunk, test_cells(arena, &tests[i], &chunk, chunk_cell_range(&chunk, &rows)), &rows);
  }

  Cells cells = chunk_decode(arena, &chunk);
  Chunk again;
  chunk_parse(chunk_encode(arena, &cells, MAY_FILL), &again);
  insist(chunk_decode(arena, &again).count == cells.count, "the chunk reads back otherwise");
}
