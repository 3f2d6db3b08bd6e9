// Stored as: layout, rows (a list if few, else a mask), cell count, starts, lane count, lanes, text count, texts or
// a tally, and LANE_SLACK bytes.
#include "embedded/index/chunk.h"

#include "embedded/index/lane_scan.h"

static const char NO_DISTANCES[LANE_SLACK];

static size_t take_at_most(Text *rest, size_t limit) {
  uint64_t number = take_varint(rest);
  if (number > limit) fail_damaged();
  return number;
}

static size_t parse_rows(Text *rest, Chunk *chunk) {
  size_t count = take_at_most(rest, CHUNK_ROWS);
  if (count > MAX_LISTED_ROWS) {
    memcpy(&chunk->present, take_bytes(rest, sizeof(Mask)).data, sizeof(Mask));
  } else {
    const Stored16 *rows = (const Stored16 *)take_bytes(rest, count * sizeof(uint16_t)).data;
    for (size_t i = 0; i < count; i++) bit_set(chunk->present.words, rows[i] % CHUNK_ROWS);
  }
  for (size_t i = 1; i < CHUNK_WORDS; i++)
    chunk->ranks[i] = (uint16_t)(chunk->ranks[i - 1] + bits_in(chunk->present.words[i - 1]));
  if (mask_count(&chunk->present) != count) fail_damaged();
  return count;
}

INLINE void check_ascending(const Lane *starts, size_t rows) {
  bool ascends = true;
  for (size_t i = 0; i < rows; i++) ascends &= lane_distance(starts, i) < lane_distance(starts, i + 1);
  if (!ascends) fail_damaged();
}

// Each row that is present has cells, and they are all within the lanes.
static void check_cells(const Chunk *chunk, size_t rows) {
  const Lane *starts = &chunk->starts;
  if (!rows || chunk->count < rows) fail_damaged();
  if (chunk->layout == CELLS_BY_ROW && mask_last(&chunk->present) + 1 != chunk->count) fail_damaged();
  if (chunk->layout == CELLS_BY_RANK && rows != chunk->count) fail_damaged();
  if (chunk->layout != CELLS_GROUPED) return;
  if (starts->bounds.low || lane_at(starts, 0) || lane_at(starts, rows) != chunk->count) fail_damaged();
  WITH_KNOWN_WIDTH(starts, check_ascending, rows)
}

static void parse_tally(Chunk *chunk) {
  ChunkTally tally = chunk_tally(chunk);
  lane_check_bounds(&tally.numbers, tally.count);
  chunk->tally_count = (uint32_t)tally.count;
}

void chunk_parse(Text bytes, Chunk *chunk) {
  bytes = take_bytes(&bytes, bytes.size - LANE_SLACK);
  *chunk = (Chunk){.layout = (CellLayout)take_at_most(&bytes, CELLS_GROUPED)};
  size_t rows = parse_rows(&bytes, chunk);
  chunk->count = (uint32_t)take_at_most(&bytes, chunk->layout == CELLS_GROUPED ? UINT32_MAX : CHUNK_ROWS);
  if (chunk->layout == CELLS_GROUPED) chunk->starts = lane_take(&bytes, rows + 1);
  size_t lanes = take_at_most(&bytes, MAX_LANES);
  for (size_t i = 0; i < MAX_LANES; i++)
    chunk->lanes[i] = i < lanes ? lane_take(&bytes, chunk->count) : (Lane){.distances = NO_DISTANCES};
  chunk->text_count = (uint32_t)take_at_most(&bytes, chunk->count);
  if (chunk->text_count) chunk->text_starts = lane_take(&bytes, (size_t)chunk->text_count + 1);
  chunk->texts = bytes;
  check_cells(chunk, rows);
  lane_check_bounds(&chunk->lanes[0], chunk->count);
  parse_tally(chunk);
}

ChunkTally chunk_tally(const Chunk *chunk) {
  Text rest = chunk->texts;
  if (chunk->text_count || !rest.size) return (ChunkTally){0};
  ChunkTally tally = {.count = take_at_most(&rest, chunk->count)};
  tally.numbers = lane_take(&rest, tally.count);
  tally.cells = lane_take(&rest, tally.count);
  return tally;
}

Cells chunk_decode(Arena *arena, const Chunk *chunk) {
  Cells cells = {RAW_ARRAY(arena, Cell, chunk->count), 0, chunk->count};
  EACH_ROW(row, &chunk->present)
    EACH_CELL(at, chunk, row) {
      Cell *cell = PUSH(arena, cells);
      cell->row = (uint32_t)row;
      for (size_t lane = 0; lane < MAX_LANES; lane++) cell->lanes[lane] = lane_at(&chunk->lanes[lane], at);
      cell->text = chunk->text_count ? chunk_text(chunk, (size_t)cell->lanes[0]) : (Text){0};
    }
  return cells;
}

// In every lane at once, so that the reads which follow do not each wait for memory in turn.
static CellRange prefetched(const Chunk *chunk, CellRange cells) {
  enum { CACHE_LINE = 64, MOST_BYTES = 1024 }; // by then the processor has seen the pattern
  for (const Lane *lane = chunk->lanes; lane < chunk->lanes + MAX_LANES; lane++) {
    const char *first = lane->distances + cells.first * lane->width;
    size_t size = MIN((cells.end - cells.first) * lane->width, (size_t)MOST_BYTES);
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch(first + at);
  }
  return cells;
}

INLINE CellRange prefetched_start(const Chunk *chunk, CellRange cells) {
  for (const Lane *lane = chunk->lanes; lane < chunk->lanes + MAX_LANES; lane++)
    __builtin_prefetch(lane->distances + cells.first * lane->width);
  return cells;
}

CellRange chunk_cell_range(const Chunk *chunk, const Mask *rows) {
  return (CellRange){chunk_cells(chunk, mask_first(rows)).first, chunk_cells(chunk, mask_last(rows)).end};
}

CellRuns chunk_runs(Arena *arena, const Chunk *chunk, const Mask *rows) {
  enum { ROWS_PASSED_FOR_A_RUN = 3 }; // that take as long to read through as it takes to find one row's cells
  Mask having = *rows;
  mask_keep(&having, &chunk->present);
  size_t count = mask_count(&having);
  CellRuns runs = {RAW_ARRAY(arena, CellRange, count), 0, count};
  if (!count) return runs;
  if (chunk_rank(chunk, mask_last(&having)) - chunk_rank(chunk, mask_first(&having)) < count * ROWS_PASSED_FOR_A_RUN &&
      !mask_is_sparse(rows))
    runs.items[runs.count++] = prefetched(chunk, chunk_cell_range(chunk, &having));
  else
    EACH_ROW(row, &having) runs.items[runs.count++] = prefetched_start(chunk, chunk_cells(chunk, row));
  return runs;
}

int64_t chunk_text_rank(const Chunk *chunk, Text text, bool through) {
  size_t low = 0, high = chunk->text_count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (text_compare(chunk_text(chunk, middle), text) < (through ? 1 : 0))
      low = middle + 1;
    else
      high = middle;
  }
  return (int64_t)low;
}

static bool any_marked(const uint64_t *marked, CellRange cells) {
  size_t word = cells.first / 64, last = (cells.end - 1) / 64;
  uint64_t bits = marked[word] & ~bits_below(cells.first);
  while (word < last && !bits) bits = marked[++word];
  return word < last || bits << (63 - (cells.end - 1) % 64);
}

void chunk_keep_rows(const Chunk *chunk, const uint64_t *marked, Mask *rows) {
  mask_keep(rows, &chunk->present);
  if (chunk->layout == CELLS_BY_ROW) {
    if (words_for(chunk->count) == CHUNK_WORDS)
      mask_keep(rows, (const Mask *)marked);
    else
      for (size_t i = 0; i < words_for(chunk->count); i++) rows->words[i] &= marked[i];
    return;
  }
  Mask kept = {0};
  EACH_ROW(row, rows) kept.words[row / 64] |= (uint64_t)any_marked(marked, chunk_cells(chunk, row)) << (row % 64);
  *rows = kept;
}
