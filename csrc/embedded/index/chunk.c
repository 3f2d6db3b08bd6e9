// Stored as: layout, rows (a list if few, else a mask), cell count, starts, lane count, lanes, text count, texts or
// a tally, and LANE_SLACK bytes.
#include "embedded/index/chunk.h"
#include "base/numbers.h"

enum {
  MAX_LISTED_ROWS = sizeof(Mask) / sizeof(uint16_t) - 1,
  CELLS_FOR_A_TALLY = 4,
  ROWS_FOR_A_CELL = 3, // fillers are worth their room up to here, as they spare a search its translation to rows
};

static const char NO_DISTANCES[LANE_SLACK];

typedef struct {
  Text text;
  size_t cell;
} CellText;

static int cell_text_order(const void *a, const void *b) {
  return text_compare(((const CellText *)a)->text, ((const CellText *)b)->text);
}

// Returns the distinct texts in order, and leaves each cell's position among them in `positions`.
static Texts sort_texts(Arena *arena, const Cells *cells, int64_t *positions) {
  VECTOR(CellText) sorted = {RAW_ARRAY(arena, CellText, cells->count), cells->count, cells->count};
  for (size_t i = 0; i < cells->count; i++) sorted.items[i] = (CellText){cells->items[i].text, i};
  SORT(sorted, cell_text_order);
  Texts texts = {0};
  EACH(item, sorted) {
    if (item == sorted.items || !text_equal(item->text, item[-1].text)) *PUSH(arena, texts) = item->text;
    positions[item->cell] = (int64_t)texts.count - 1;
  }
  return texts;
}

static void encode_texts(Buffer *out, const Texts *texts) {
  buffer_varint(out, texts->count);
  if (!texts->count) return;
  int64_t *starts = NEW_ARRAY(out->arena, int64_t, texts->count + 1);
  for (size_t i = 0; i < texts->count; i++) starts[i + 1] = starts[i] + (int64_t)texts->items[i].size;
  lane_encode(out, starts, texts->count + 1);
  EACH(text, *texts) buffer_text(out, *text);
}

static void encode_tally(Buffer *out, const Cells *cells) {
  Numbers numbers = {RAW_ARRAY(out->arena, int64_t, cells->count), cells->count, cells->count}, counts = {0};
  for (size_t i = 0; i < cells->count; i++) numbers.items[i] = cells->items[i].lanes[0];
  numbers_sort(out->arena, &numbers);
  EACH(number, numbers) {
    if (!counts.count || *number != numbers.items[counts.count - 1]) {
      numbers.items[counts.count] = *number;
      *PUSH(out->arena, counts) = 0;
    }
    counts.items[counts.count - 1]++;
  }
  if (counts.count * CELLS_FOR_A_TALLY > cells->count) return;
  buffer_varint(out, counts.count);
  lane_encode(out, numbers.items, counts.count);
  lane_encode(out, counts.items, counts.count);
}

static void encode_rows(Buffer *out, const Mask *present, size_t count) {
  buffer_varint(out, count);
  if (count > MAX_LISTED_ROWS)
    buffer_add(out, present, sizeof *present);
  else
    EACH_ROW(row, present) buffer_add(out, &(uint16_t){(uint16_t)row}, sizeof(uint16_t));
}

// Moves each cell's number to its row, from the back. A filler repeats a neighbour, so the lane's bounds stay true.
static void spread_by_row(const Cells *cells, int64_t *numbers) {
  for (size_t i = cells->count; i-- > 0;) {
    int64_t number = numbers[i];
    for (size_t row = i ? cells->items[i - 1].row + 1 : 0; row <= cells->items[i].row; row++) numbers[row] = number;
  }
}

static size_t lanes_in_use(const Cells *cells) {
  size_t count = cells->items[0].text.data ? 1 : 0;
  EACH(cell, *cells)
    for (size_t lane = count; lane < MAX_LANES; lane++)
      if (cell->lanes[lane]) count = lane + 1;
  return count;
}

Text chunk_encode(Arena *arena, const Cells *cells, unsigned options) {
  Mask present = {0};
  int64_t starts[CHUNK_ROWS + 1];
  size_t rows = 0, span = cells->items[cells->count - 1].row + 1;
  EACH(cell, *cells) {
    if (!bit_get(present.words, cell->row)) starts[rows++] = cell - cells->items;
    bit_set(present.words, cell->row);
  }
  starts[rows] = (int64_t)cells->count;
  CellLayout layout = options & MAY_FILL && span <= rows * ROWS_FOR_A_CELL ? CELLS_BY_ROW : CELLS_BY_RANK;
  if (rows < cells->count) layout = CELLS_GROUPED;
  size_t count = layout == CELLS_BY_ROW ? span : cells->count, lanes = lanes_in_use(cells);

  Buffer out = {.arena = arena};
  buffer_varint(&out, layout);
  encode_rows(&out, &present, rows);
  buffer_varint(&out, count);
  if (layout == CELLS_GROUPED) lane_encode(&out, starts, rows + 1);
  buffer_varint(&out, lanes);
  int64_t *numbers = RAW_ARRAY(arena, int64_t, count);
  Texts texts = {0};
  for (size_t lane = 0; lane < lanes; lane++) {
    for (size_t i = 0; i < cells->count; i++) numbers[i] = cells->items[i].lanes[lane];
    if (lane == 0 && cells->items[0].text.data) texts = sort_texts(arena, cells, numbers);
    if (layout == CELLS_BY_ROW) spread_by_row(cells, numbers);
    lane_encode(&out, numbers, count);
  }
  encode_texts(&out, &texts);
  if (options & WITH_TALLY) encode_tally(&out, cells);
  buffer_add(&out, NO_DISTANCES, LANE_SLACK);
  return buffer_view(&out);
}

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

static void check_tally(const Chunk *chunk) {
  ChunkTally tally = chunk_tally(chunk);
  lane_check_bounds(&tally.numbers, tally.count);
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
  check_tally(chunk);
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

Cells chunk_merge(Arena *arena, Text stored, const Mask *replaced, const Cells *added) {
  if (!stored.data) return *added;
  Chunk chunk;
  chunk_parse(stored, &chunk);
  Cells old = chunk_decode(arena, &chunk);
  Cells merged = {RAW_ARRAY(arena, Cell, old.count + added->count), 0, old.count + added->count};
  size_t next = 0;
  EACH(cell, old) {
    while (next < added->count && added->items[next].row < cell->row)
      merged.items[merged.count++] = added->items[next++];
    if (!bit_get(replaced->words, cell->row)) merged.items[merged.count++] = *cell;
  }
  while (next < added->count) merged.items[merged.count++] = added->items[next++];
  return merged;
}

CellRange chunk_span(const Chunk *chunk, const Mask *rows) {
  return (CellRange){chunk_cells(chunk, mask_first(rows)).first, chunk_cells(chunk, mask_last(rows)).end};
}

CellRuns chunk_runs(Arena *arena, const Chunk *chunk, const Mask *rows) {
  enum { ROWS_PASSED_FOR_A_RUN = 3 }; // that take as long to read through as it takes to find one row's cells
  Mask having = *rows;
  mask_keep(&having, &chunk->present);
  size_t count = mask_count(&having);
  CellRuns runs = {RAW_ARRAY(arena, CellRange, count), 0, count};
  if (!count) return runs;
  if (chunk_rank(chunk, mask_last(&having)) - chunk_rank(chunk, mask_first(&having)) < count * ROWS_PASSED_FOR_A_RUN)
    runs.items[runs.count++] = chunk_span(chunk, &having);
  else
    EACH_ROW(row, &having) runs.items[runs.count++] = chunk_cells(chunk, row);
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
