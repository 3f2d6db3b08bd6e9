// A commit mostly changes a few rows of a chunk. So the cells that stay are copied lane by lane, in long pieces, and
// their texts are not sorted again.
#include "embedded/index/chunk_write.h"

#include "base/numbers.h"
#include "embedded/index/lane_scan.h"

enum {
  CELLS_FOR_A_TALLY = 4,
  ROWS_FOR_A_CELL = 3, // fillers are worth their room up to here, as they spare a search its translation to rows
};

// Cells that follow each other, of the old chunk or of the added ones.
typedef struct {
  bool is_old;
  CellRange cells;
} Piece;

typedef struct {
  Arena *arena;
  const Chunk *old;
  const Cells *added;
  VECTOR(Piece) pieces;
  Mask present;
  size_t rows, count;
  int64_t starts[CHUNK_ROWS + 1];
} Splice;

static void add_row(Splice *splice, Piece piece) {
  Piece *last = splice->pieces.count ? &splice->pieces.items[splice->pieces.count - 1] : NULL;
  if (last && last->is_old == piece.is_old && last->cells.end == piece.cells.first)
    last->cells.end = piece.cells.end;
  else
    *PUSH(splice->arena, splice->pieces) = piece;
  splice->starts[splice->rows++] = (int64_t)splice->count;
  splice->count += piece.cells.end - piece.cells.first;
}

static void plan_splice(Splice *splice, const Mask *replaced) {
  const Cells *added = splice->added;
  Mask kept = splice->old->present;
  mask_remove(&kept, replaced);
  splice->present = kept;
  EACH(cell, *added) {
    assert(cell->row < CHUNK_ROWS);
    bit_set(splice->present.words, cell->row);
  }
  size_t next = 0;
  EACH_ROW(row, &splice->present) {
    size_t first = next;
    while (next < added->count && added->items[next].row == row) next++;
    add_row(splice, next > first ? (Piece){false, {first, next}} : (Piece){true, chunk_cells(splice->old, row)});
  }
  assert(next == added->count); // they come by row
  splice->starts[splice->rows] = (int64_t)splice->count;
}

INLINE void copy_numbers(const Lane *lane, CellRange cells, int64_t *restrict numbers) {
  for (size_t cell = cells.first; cell < cells.end; cell++) *numbers++ = lane_at(lane, cell);
}

static void gather_lane(const Splice *splice, size_t lane, int64_t *numbers) {
  EACH(piece, splice->pieces) {
    CellRange cells = piece->cells;
    if (piece->is_old) {
      WITH_KNOWN_WIDTH(&splice->old->lanes[lane], copy_numbers, cells, numbers)
    } else {
      for (size_t cell = cells.first; cell < cells.end; cell++)
        numbers[cell - cells.first] = splice->added->items[cell].lanes[lane];
    }
    numbers += cells.end - cells.first;
  }
}

static bool is_all_zeros(const Splice *splice, size_t lane) {
  EACH(cell, *splice->added)
    if (cell->lanes[lane]) return false;
  return interval_equal(splice->old->lanes[lane].bounds, (Interval){0, 0});
}

// A text, and where its position among the chunk's sorted texts is wanted.
typedef struct {
  Text text;
  int64_t *position;
} AddedText;

static int added_text_order(const void *a, const void *b) {
  return text_compare(((const AddedText *)a)->text, ((const AddedText *)b)->text);
}

static int64_t place_text(Arena *arena, Texts *texts, Text text) {
  if (!texts->count || !text_equal(texts->items[texts->count - 1], text)) *PUSH(arena, *texts) = text;
  return (int64_t)texts->count - 1;
}

// Returns the different texts in order. `positions` are the first lane, and become each cell's among those.
static Texts merge_texts(const Splice *splice, int64_t *positions) {
  enum { UNUSED = -1 };
  Arena *arena = splice->arena;
  const Chunk *old = splice->old;
  int64_t *moved = RAW_ARRAY(arena, int64_t, old->text_count), *at = positions;
  for (size_t i = 0; i < old->text_count; i++) moved[i] = UNUSED;
  VECTOR(AddedText) added = {RAW_ARRAY(arena, AddedText, splice->added->count), 0, splice->added->count};
  EACH(piece, splice->pieces)
    for (size_t cell = piece->cells.first; cell < piece->cells.end; cell++, at++) {
      if (piece->is_old && (uint64_t)*at >= old->text_count) fail_damaged();
      if (piece->is_old)
        moved[*at] = 0;
      else
        *PUSH(arena, added) = (AddedText){splice->added->items[cell].text, at};
    }
  SORT(added, added_text_order);

  Texts texts = {RAW_ARRAY(arena, Text, old->text_count + added.count), 0, old->text_count + added.count};
  for (size_t i = 0, next_old = 0; i <= added.count; i++) {
    size_t before = i < added.count ? (size_t)chunk_text_rank(old, added.items[i].text, true) : old->text_count;
    for (; next_old < before; next_old++)
      if (moved[next_old] != UNUSED) {
        moved[next_old] = (int64_t)texts.count;
        *PUSH(arena, texts) = chunk_text(old, next_old);
      }
    if (i < added.count) *added.items[i].position = place_text(arena, &texts, added.items[i].text);
  }
  at = positions;
  EACH(piece, splice->pieces)
    for (size_t cell = piece->cells.first; cell < piece->cells.end; cell++, at++)
      if (piece->is_old) *at = moved[*at];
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

static void encode_tally(Buffer *out, const Splice *splice) {
  Numbers numbers = {RAW_ARRAY(out->arena, int64_t, splice->count), splice->count, splice->count}, counts = {0};
  gather_lane(splice, 0, numbers.items);
  numbers_sort(out->arena, &numbers);
  EACH(number, numbers) {
    if (!counts.count || *number != numbers.items[counts.count - 1]) {
      numbers.items[counts.count] = *number;
      *PUSH(out->arena, counts) = 0;
    }
    counts.items[counts.count - 1]++;
  }
  if (counts.count * CELLS_FOR_A_TALLY > splice->count) return;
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
static void spread_by_row(const Splice *splice, size_t extent, int64_t *numbers) {
  for (size_t row = extent, cell = splice->count; row-- > 0;) {
    cell -= bit_get(splice->present.words, row);
    numbers[row] = numbers[cell];
  }
}

static Text encode(const Splice *splice, unsigned options) {
  size_t extent = mask_last(&splice->present) + 1, lanes = MAX_LANES;
  CellLayout layout = options & MAY_FILL && extent <= splice->rows * ROWS_FOR_A_CELL ? CELLS_BY_ROW : CELLS_BY_RANK;
  if (splice->rows < splice->count) layout = CELLS_GROUPED;
  size_t count = layout == CELLS_BY_ROW ? extent : splice->count;
  bool has_texts = splice->added->count ? splice->added->items[0].text.data != NULL : splice->old->text_count > 0;
  while (lanes > has_texts && is_all_zeros(splice, lanes - 1)) lanes--;

  Buffer out = {.arena = splice->arena};
  buffer_varint(&out, layout);
  encode_rows(&out, &splice->present, splice->rows);
  buffer_varint(&out, count);
  if (layout == CELLS_GROUPED) lane_encode(&out, splice->starts, splice->rows + 1);
  buffer_varint(&out, lanes);
  int64_t *numbers = RAW_ARRAY(splice->arena, int64_t, count);
  Texts texts = {0};
  for (size_t lane = 0; lane < lanes; lane++) {
    if ((lane || !has_texts) && is_all_zeros(splice, lane)) {
      lane_encode(&out, &(int64_t){0}, 1); // equal numbers take no room, however many
      continue;
    }
    gather_lane(splice, lane, numbers);
    if (!lane && has_texts) texts = merge_texts(splice, numbers);
    if (layout == CELLS_BY_ROW) spread_by_row(splice, extent, numbers);
    lane_encode(&out, numbers, count);
  }
  encode_texts(&out, &texts);
  if (options & WITH_TALLY) encode_tally(&out, splice);
  buffer_add(&out, (char[LANE_SLACK]){0}, LANE_SLACK);
  return buffer_view(&out);
}

// It has no `data` if no cell is left.
static Text rewrite(Arena *arena, const Chunk *old, const Mask *replaced, const Cells *added, unsigned options) {
  Splice splice = {.arena = arena, .old = old, .added = added};
  plan_splice(&splice, replaced);
  return splice.count ? encode(&splice, options) : (Text){0};
}

Text chunk_encode(Arena *arena, const Cells *cells, unsigned options) {
  return rewrite(arena, &(Chunk){0}, &(Mask){0}, cells, options);
}

static bool has_number(Arena *arena, const Lane *lane, size_t count, int64_t number) {
  uint64_t *cells = RAW_ARRAY(arena, uint64_t, words_for(count)), any = 0;
  lane_match(lane, count, (Interval){number, number}, cells);
  for (size_t i = 0; i < words_for(count); i++) any |= cells[i];
  return any;
}

// Whether each row keeps its number of cells, in a chunk that has only lanes and no fillers.
static bool keeps_shape(const Chunk *old, const Mask *replaced, const Cells *added) {
  if (!added->count || added->items->text.data || old->texts.size || !mask_covers(&old->present, replaced))
    return false;
  if (old->layout == CELLS_BY_ROW && old->count != mask_count(&old->present)) return false;
  size_t next = 0;
  EACH_ROW(row, replaced)
    EACH_CELL(cell, old, row)
      if (next == added->count || added->items[next++].row != row) return false;
  return next == added->count;
}

// A new version or price mostly leaves the bounds of each lane as they are, and is then written into a copy of the
// chunk. It has no `data` if that will not do.
static Text overwrite(Arena *arena, Text stored, const Chunk *old, const Mask *replaced, const Cells *added) {
  if (!stored.data || !keeps_shape(old, replaced, added)) return (Text){0};
  char *copy = arena_copy(arena, stored.data, stored.size);
  for (size_t i = 0; i < MAX_LANES; i++) {
    Lane lane = old->lanes[i];
    char *distances = lane.width ? copy + (lane.distances - stored.data) : copy;
    const Cell *next = added->items;
    EACH_ROW(row, replaced)
      EACH_CELL(cell, old, row) {
        int64_t number = next++->lanes[i];
        if (!interval_has(lane.bounds, number)) return (Text){0};
        memcpy(distances + cell * lane.width, &(uint64_t){(uint64_t)number - (uint64_t)lane.bounds.low}, lane.width);
      }
    lane.distances = distances;
    if (!has_number(arena, &lane, old->count, lane.bounds.low) ||
        !has_number(arena, &lane, old->count, lane.bounds.high))
      return (Text){0};
  }
  return (Text){copy, stored.size};
}

void chunk_update(Table *table, Arena *scratch, const Key *key, const Mask *replaced, const Cells *added,
                  unsigned options) {
  Chunk old = {0};
  Text stored = table_get(table, key);
  if (stored.data) chunk_parse(stored, &old);
  Text rewritten = options & WITH_TALLY ? (Text){0} : overwrite(scratch, stored, &old, replaced, added);
  if (!rewritten.data) rewritten = rewrite(scratch, &old, replaced, added, options);
  if (rewritten.data)
    table_put(table, key, rewritten);
  else
    table_delete(table, key);
}
