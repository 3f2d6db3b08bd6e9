#include "embedded/read/offers.h"

#include "base/limits.h"

#define NO_OFFER INT64_MAX

// From this many rows on, it is quicker to read a chunk's cells straight through than to pick those of each row.
enum { DENSE_ROWS = CHUNK_ROWS / 7 };
// Joining one part by itself takes about as long as joining this many slots straight through.
enum { SLOTS_FOR_A_PART = 12 };

typedef struct {
  const Column *column;
  bool is_plain;
} PriceColumn;

typedef struct Offers {
  VECTOR(PriceColumn) columns; // that fit the query; the best list first, and a list's plain column first
  const Column *parts;
  Numbers slots; // room for a chunk's
} Offers;

static void add_column(Reader *reader, Offers *offers, ColumnId id) {
  const Column *column = reader_column(reader, id);
  if (column->count)
    *PUSH(reader->source.arena, offers->columns) = (PriceColumn){column, id.kind == COLUMN_PLAIN_PRICE};
}

static Offers *offers_of(Reader *reader) {
  if (reader->offers) return reader->offers;
  const PriceContext *context = &reader->source.plan->prices;
  Offers *offers = NEW(reader->source.arena, Offers);
  offers->parts = reader_column(reader, (ColumnId){.kind = COLUMN_PARTS});
  uint32_t currency = currency_number(context->currency);
  if (price_context_sells(context)) {
    EACH(list, context->lists) {
      add_column(reader, offers, (ColumnId){COLUMN_PLAIN_PRICE, currency, *list});
      add_column(reader, offers, (ColumnId){COLUMN_OTHER_PRICE, currency, *list});
    }
    return reader->offers = offers;
  }
  for (ColumnKind kind = COLUMN_PLAIN_PRICE; kind <= COLUMN_OTHER_PRICE; kind++) {
    ColumnIds ids = reader_list_columns(reader, kind, currency);
    EACH(id, ids)
      if (!context->has_lists || map_find(&context->list_ranks, id->name)) add_column(reader, offers, *id);
  }
  return reader->offers = offers;
}

static uint64_t *valid_cells(Arena *scratch, const Chunk *prices, const PriceContext *context) {
  size_t words = words_for(prices->count);
  uint64_t *begun = RAW_ARRAY(scratch, uint64_t, 2 * words), *unended = begun + words;
  Interval starts = ALL_NUMBERS, ends = ALL_NUMBERS;
  if (context->has_moment) starts.high = ends.low = context->moment;
  lane_match(&prices->lanes[LANE_VALID_FROM], prices->count, starts, begun);
  lane_match(&prices->lanes[LANE_VALID_TO], prices->count, ends, unended);
  for (size_t i = 0; i < words; i++) begun[i] &= unended[i];
  return begun;
}

void offers_keep_priced(Reader *reader, Arena *scratch, uint32_t chunk, Mask *rows) {
  const PriceContext *context = &reader->source.plan->prices;
  const Offers *offers = offers_of(reader);
  Mask unpriced = *rows;
  EACH(list, offers->columns) {
    const Chunk *prices = list->is_plain || !context->has_moment ? column_chunk(list->column, chunk) : NULL;
    if (prices) mask_remove(&unpriced, &prices->present);
    if (prices && mask_is_empty(&unpriced)) return;
  }
  EACH(list, offers->columns) {
    const Chunk *prices = list->is_plain || !context->has_moment ? NULL : column_chunk(list->column, chunk);
    if (!prices) continue;
    Mask priced = unpriced;
    mask_keep(&priced, &prices->present);
    if (mask_is_empty(&priced)) continue;
    chunk_keep_rows(prices, valid_cells(scratch, prices, context), &priced);
    mask_remove(&unpriced, &priced);
  }
  mask_remove(rows, &unpriced);
}

// Cells of a chunk, in order. Without `listed`, all of them.
typedef struct {
  const uint32_t *listed;
  size_t count;
} Picked;

INLINE size_t picked_at(Picked picked, size_t i) {
  return picked.listed ? picked.listed[i] : i;
}

// The offer of each part of a chunk's rows. Lists are read from the worst to the best, and each price overwrites its
// part's slot, so no loop has a branch that depends on the data. What is there for other rows means nothing.
typedef struct {
  const Mask *rows;
  bool is_dense;
  bool is_filled; // every slot, also of parts that are not there
  const Chunk *parts;
  Picked further; // of its cells
  int64_t *slots;
  size_t slot_count;
} Slots;

// A row's cells are listed in whole blocks, so that their number seldom makes a branch.
static Picked pick(const Slots *of, Arena *scratch, const Chunk *chunk) {
  enum { BLOCK = 4 };
  Interval slots = chunk->lanes[LANE_SLOT].bounds;
  if (slots.low < 0 || (size_t)slots.high >= of->slot_count) fail_damaged();
  if (of->is_dense) return (Picked){NULL, chunk->count};
  Mask having = *of->rows;
  mask_keep(&having, &chunk->present);
  uint32_t *restrict listed = RAW_ARRAY(scratch, uint32_t, chunk->count + BLOCK);
  size_t count = 0;
  if (chunk->layout != CELLS_GROUPED) {
    EACH_ROW(row, &having) listed[count++] = (uint32_t)chunk_rank(chunk, row);
    return (Picked){listed, count};
  }
  const Lane starts = chunk->starts;
  EACH_ROW(row, &having) {
    size_t rank = chunk_rank(chunk, row), first = lane_distance(&starts, rank), end = lane_distance(&starts, rank + 1);
    size_t done = 0;
    do
      for (uint32_t i = 0; i < BLOCK; i++) listed[count + done + i] = (uint32_t)(first + done) + i;
    while ((done += BLOCK) < end - first);
    count += end - first;
  }
  return (Picked){listed, count};
}

// Leaves those that are `valid`.
static Picked pick_valid(Arena *scratch, Picked picked, const Chunk *prices, const PriceContext *context) {
  uint32_t *restrict listed = RAW_ARRAY(scratch, uint32_t, picked.count + 1);
  size_t count = 0;
  if (!picked.listed) {
    const uint64_t *valid = valid_cells(scratch, prices, context);
    EACH_BIT(cell, valid, words_for(picked.count)) listed[count++] = (uint32_t)cell;
    return (Picked){listed, count};
  }
  const Lane from = prices->lanes[LANE_VALID_FROM], to = prices->lanes[LANE_VALID_TO];
  for (size_t i = 0; i < picked.count; i++) {
    uint32_t cell = listed[count] = picked.listed[i];
    count += (int)(lane_at(&from, cell) <= context->moment) & (lane_at(&to, cell) >= context->moment);
  }
  return (Picked){listed, count};
}

// Backwards, as the price with the lowest id wins.
INLINE void fill_known(const Lane *amount, const Lane *place, Picked picked, int64_t *restrict slots) {
  if (picked.listed) {
    for (size_t i = picked.count; i-- > 0;)
      slots[lane_distance(place, picked.listed[i])] = lane_at(amount, picked.listed[i]);
    return;
  }
#pragma GCC unroll 4
  for (size_t i = picked.count; i > 0; i--) slots[lane_distance(place, i - 1)] = lane_at(amount, i - 1);
}

// Slots take two bytes in all but the emptiest chunks.
static void fill_slots(const Lane *places, const Lane *amounts, Picked picked, int64_t *slots) {
  const Lane place = *places, amount = *amounts;
  slots += place.bounds.low;
  if (place.width != 2)
    fill_known(&amount, &place, picked, slots);
  else
    WITH_KNOWN_WIDTH(&amount, fill_known, &(Lane){place.bounds, place.distances, 2, UINT16_MAX}, picked, slots)
}

static void clear_slots(Slots *of, Reader *reader, Arena *scratch) {
  Numbers *room = &offers_of(reader)->slots;
  size_t parts = of->parts ? (size_t)of->parts->lanes[LANE_SLOT].bounds.high / CHUNK_ROWS + 1 : 1;
  if (parts > MAX_INNER_RECORDS) fail_damaged();
  of->slot_count = parts * CHUNK_ROWS;
  if (room->count < of->slot_count)
    *room = (Numbers){RAW_ARRAY(reader->source.arena, int64_t, 2 * of->slot_count), 2 * of->slot_count, 0};
  int64_t *restrict slots = of->slots = room->items;
  of->further = of->parts ? pick(of, scratch, of->parts) : (Picked){0};
  of->is_filled = of->is_dense && of->slot_count - CHUNK_ROWS <= of->further.count * SLOTS_FOR_A_PART;
  if (of->is_dense)
    numbers_fill(slots, of->is_filled ? of->slot_count : CHUNK_ROWS, NO_OFFER);
  else
    EACH_ROW(row, of->rows) slots[row] = NO_OFFER;
  if (of->parts && !of->is_filled)
    fill_slots(&of->parts->lanes[LANE_SLOT], &(Lane){{NO_OFFER, NO_OFFER}, (const char *)room, 0, 0}, of->further,
               slots);
}

static Slots read_lists(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows) {
  const PriceContext *context = &reader->source.plan->prices;
  const Offers *offers = offers_of(reader);
  Slots of = {rows, .is_dense = mask_count(rows) >= DENSE_ROWS, .parts = column_chunk(offers->parts, chunk)};
  clear_slots(&of, reader, scratch);
  for (size_t i = offers->columns.count; i-- > 0;) {
    const Chunk *prices = column_chunk(offers->columns.items[i].column, chunk);
    if (!prices) continue;
    Picked picked = pick(&of, scratch, prices);
    if (!offers->columns.items[i].is_plain && context->has_moment)
      picked = pick_valid(scratch, picked, prices, context);
    fill_slots(&prices->lanes[LANE_SLOT], &prices->lanes[context->without_tax ? LANE_WITHOUT_TAX : LANE_WITH_TAX],
               picked, of.slots);
  }
  return of;
}

INLINE int64_t sum_of(int64_t a, int64_t b) {
  int64_t higher = MAX(a, b);
  return (int64_t)((uint64_t)MIN(a, b) + ((uint64_t)higher & -(uint64_t)(higher != NO_OFFER)));
}

// Both are worked out for every part, so that there is no branch.
static void join_each_part(const Slots *of, int64_t low) {
  const Lane places = of->parts->lanes[LANE_SLOT], sums = of->parts->lanes[LANE_IS_SUM];
  const Picked further = of->further;
  int64_t *slots = of->slots;
  for (size_t i = 0; i < further.count; i++) {
    size_t cell = picked_at(further, i), slot = (size_t)lane_at(&places, cell);
    int64_t first = slots[slot % CHUNK_ROWS], lowest = lower_from(low, first, slots[slot]);
    slots[slot % CHUNK_ROWS] = lowest ^ ((lowest ^ sum_of(first, slots[slot])) & -lane_at(&sums, cell));
  }
}

// Once the sets are added up and taken out, all that is left are variants.
static void join_all_slots(const Slots *of, Arena *scratch, int64_t low) {
  const Lane places = of->parts->lanes[LANE_SLOT];
  size_t words = words_for(of->parts->count);
  uint64_t *of_sets = RAW_ARRAY(scratch, uint64_t, words);
  lane_match(&of->parts->lanes[LANE_IS_SUM], of->parts->count, (Interval){1, 1}, of_sets);
  int64_t *slots = of->slots;
  EACH_BIT(cell, of_sets, words) {
    size_t slot = (size_t)lane_at(&places, cell);
    slots[slot % CHUNK_ROWS] = sum_of(slots[slot % CHUNK_ROWS], slots[slot]);
    slots[slot] = NO_OFFER;
  }
  for (size_t first = CHUNK_ROWS; first < of->slot_count; first += CHUNK_ROWS)
    numbers_lower(slots, slots + first, CHUNK_ROWS, low);
}

// Leaves a set's sum, or the lowest variant from `low` on, in the slot of the first part.
static void join_parts(const Slots *of, Arena *scratch, int64_t low) {
  if (!of->further.count) return;
  if (of->is_filled)
    join_all_slots(of, scratch, low);
  else
    join_each_part(of, low);
}

static void keep_within(const Slots *of, Interval within, Mask *rows) {
  within.high = MIN(within.high, NO_OFFER - 1);
  Mask kept = {0};
  if (of->is_dense)
    numbers_match(of->slots, CHUNK_ROWS, within, kept.words);
  else
    for (size_t i = 0; i < CHUNK_WORDS; i++) {
      uint64_t word = 0;
      EACH_BIT(bit, &rows->words[i], 1) {
        int64_t offer = of->slots[i * 64 + bit];
        word |= (uint64_t)((offer >= within.low) & (offer <= within.high)) << bit;
      }
      kept.words[i] = word;
    }
  mask_keep(rows, &kept);
}

const int64_t *offers_resolve(Reader *reader, Arena *scratch, uint32_t chunk, Interval within, Mask *rows) {
  Slots of = read_lists(reader, scratch, chunk, rows);
  join_parts(&of, scratch, within.low);
  keep_within(&of, within, rows);
  return of.slots;
}

static size_t row_of(const Chunk *chunk, size_t cell) {
  return (size_t)lane_at(&chunk->lanes[LANE_SLOT], cell) % CHUNK_ROWS;
}

static void mark_rows(Arena *scratch, const Chunk *chunk, size_t lane, Interval wanted, Mask *rows) {
  size_t words = words_for(chunk->count);
  uint64_t *cells = RAW_ARRAY(scratch, uint64_t, words);
  lane_match(&chunk->lanes[lane], chunk->count, wanted, cells);
  EACH_BIT(cell, cells, words) bit_set(rows->words, row_of(chunk, cell));
}

void offers_keep_near(Reader *reader, Arena *scratch, uint32_t chunk, Interval wanted, Mask *rows) {
  const Offers *offers = offers_of(reader);
  size_t lane = reader->source.plan->prices.without_tax ? LANE_WITHOUT_TAX : LANE_WITH_TAX;
  const Chunk *parts = column_chunk(offers->parts, chunk);
  bool has_sets = parts && parts->lanes[LANE_IS_SUM].bounds.high;
  Mask near = {0};
  // A sum that is at most `high` has a term that is, or is not positive. One that is at least `low` has a term that is
  // at least its share of that.
  if (has_sets && wanted.low > 0) wanted.low /= parts->lanes[LANE_SLOT].bounds.high / CHUNK_ROWS + 1;
  if (has_sets)
    wanted = wanted.high == INT64_MAX && wanted.low > 0 ? wanted : (Interval){INT64_MIN, MAX(wanted.high, 0)};
  EACH(list, offers->columns) {
    const Chunk *prices = column_chunk(list->column, chunk);
    if (prices) mark_rows(scratch, prices, lane, wanted, &near);
  }
  mask_keep(rows, &near);
}

// Each variant's offer is taken out, which leaves the first of them, and the sets, to be joined.
void offers_gather_all(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all) {
  Arena *arena = reader->source.arena;
  Mask rows = block->mask;
  Slots of = read_lists(reader, scratch, block->chunk, &rows);
  for (size_t i = 0; i < of.further.count; i++) {
    size_t cell = picked_at(of.further, i);
    if (lane_at(&of.parts->lanes[LANE_IS_SUM], cell)) continue;
    int64_t *offer = &of.slots[lane_at(&of.parts->lanes[LANE_SLOT], cell)];
    if (bit_get(rows.words, row_of(of.parts, cell)) && *offer != NO_OFFER && interval_has(within, *offer))
      *PUSH(arena, *all) = *offer;
    *offer = NO_OFFER;
  }
  join_parts(&of, scratch, INT64_MIN);
  keep_within(&of, within, &rows);
  EACH_ROW(row, &rows) *PUSH(arena, *all) = of.slots[row];
}
