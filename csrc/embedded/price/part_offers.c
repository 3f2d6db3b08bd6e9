// A product's price may be made of parts, and each part takes its offer from the best list that has one. Asking that
// row by row would branch on every price. So each part gets a slot in one array, the lists are copied over it from the
// worst to the best, and what is left in a slot is its offer. Where few rows are wanted, only their cells are picked
// and copied.
#include "embedded/price/part_offers.h"

#include "base/limits.h"
#include "embedded/index/lane_scan.h"

// Joining one part by itself takes about as long as joining this many slots straight through.
enum { SLOTS_FOR_A_PART = 12 };

// Cells of a chunk, in order. Without `listed`, all of them.
typedef struct {
  const uint32_t *listed;
  size_t count;
} Picked;

INLINE size_t picked_at(Picked picked, size_t i) {
  return picked.listed ? picked.listed[i] : i;
}

// The offer of each part of a chunk's rows. What is there for other rows means nothing.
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
    const uint64_t *valid = price_valid_cells(scratch, prices, context);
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
    WITH_KNOWN_WIDTH(&amount, fill_known, &LANE_OF_WIDTH(&place, 2), picked, slots)
}

// Its `slots` are the query's own, which every call uses again.
static Slots slots_of(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows) {
  PriceColumns *columns = price_columns(reader);
  Slots of = {rows, .is_dense = mask_count(rows) >= DENSE_ROWS, .parts = column_chunk(columns->parts, chunk)};
  size_t parts = of.parts ? (size_t)of.parts->lanes[LANE_SLOT].bounds.high / CHUNK_ROWS + 1 : 1;
  if (parts > MAX_INNER_RECORDS) fail_damaged();
  of.slot_count = parts * CHUNK_ROWS;
  if (columns->slots.count < of.slot_count)
    columns->slots = (Numbers){RAW_ARRAY(reader->source.arena, int64_t, 2 * of.slot_count), 2 * of.slot_count, 0};
  of.slots = columns->slots.items;
  of.further = of.parts ? pick(&of, scratch, of.parts) : (Picked){0};
  of.is_filled = of.is_dense && of.slot_count - CHUNK_ROWS <= of.further.count * SLOTS_FOR_A_PART;
  return of;
}

INLINE size_t further_slot(const Slots *of, size_t i) {
  return (size_t)lane_at(&of->parts->lanes[LANE_SLOT], picked_at(of->further, i));
}

static void clear_slots(const Slots *of, int64_t *restrict slots) {
  if (of->is_dense)
    numbers_fill(slots, of->is_filled ? of->slot_count : CHUNK_ROWS, NO_OFFER);
  else
    EACH_ROW(row, of->rows) slots[row] = NO_OFFER;
  if (!of->parts || of->is_filled) return;
  const Lane none = lane_of_one_number(NO_OFFER);
  fill_slots(&of->parts->lanes[LANE_SLOT], &none, of->further, slots);
}

// Gives each slot the first of its prices in those columns.
static void read_first(const Slots *of, Arena *scratch, const PriceContext *context, ListColumns columns,
                       uint32_t chunk, int64_t *slots) {
  clear_slots(of, slots);
  for (size_t i = columns.count; i-- > 0;) {
    const Chunk *prices = column_chunk(columns.items[i].column, chunk);
    if (!prices) continue;
    Picked picked = pick(of, scratch, prices);
    if (!columns.items[i].is_plain && context->has_moment) picked = pick_valid(scratch, picked, prices, context);
    fill_slots(&prices->lanes[LANE_SLOT], price_amounts(prices, context), picked, slots);
  }
}

// Gives each slot the lowest of what each list gives it.
static void read_lowest(const Slots *of, Arena *scratch, const PriceContext *context, ListColumns rest,
                        uint32_t chunk) {
  int64_t *slots = of->slots, *of_list = RAW_ARRAY(scratch, int64_t, of->slot_count);
  clear_slots(of, slots);
  while (rest.count) {
    ListColumns list = {rest.items, 1, 0};
    while (list.count < rest.count && rest.items[list.count].list == list.items->list) list.count++;
    rest = (ListColumns){rest.items + list.count, rest.count - list.count, 0};
    read_first(of, scratch, context, list, chunk, of_list);
    EACH_ROW(row, of->rows) slots[row] = MIN(slots[row], of_list[row]);
    for (size_t i = 0; i < of->further.count; i++) {
      size_t slot = further_slot(of, i);
      slots[slot] = MIN(slots[slot], of_list[slot]);
    }
  }
}

static Slots read_offers(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows) {
  const PriceContext *context = &reader->source.plan->prices;
  Slots of = slots_of(reader, scratch, chunk, rows);
  if (context->lowest)
    read_lowest(&of, scratch, context, price_columns(reader)->of_parts, chunk);
  else
    read_first(&of, scratch, context, price_columns(reader)->of_parts, chunk, of.slots);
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

// Once the sets are added up and taken out, all that is left are alternatives.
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

// Leaves a set's sum, or the lowest offer from `low` on, in the slot of the first part.
static void join_parts(const Slots *of, Arena *scratch, int64_t low) {
  if (!of->further.count) return;
  if (of->is_filled)
    join_all_slots(of, scratch, low);
  else
    join_each_part(of, low);
}

int64_t *part_offers_lowest(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows, int64_t low) {
  Slots of = read_offers(reader, scratch, chunk, rows);
  join_parts(&of, scratch, low);
  return of.slots;
}

static bool is_of_set(const Slots *of, size_t i) {
  return lane_at(&of->parts->lanes[LANE_IS_SUM], picked_at(of->further, i));
}

static bool is_offer_within(int64_t amount, Interval within) {
  return amount != NO_OFFER && interval_has(within, amount);
}

static Deal deal_at(const Slots *of, const int64_t *references, size_t slot) {
  return (Deal){of->slots[slot], references[slot] == NO_OFFER ? of->slots[slot] : references[slot]};
}

// A row's parts come in the order of their inner records, so the first of equal offers stays.
void part_offers_deals(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows, Interval within, Deal *deals) {
  Slots of = read_offers(reader, scratch, chunk, rows);
  int64_t *references = RAW_ARRAY(scratch, int64_t, of.slot_count);
  read_first(&of, scratch, &reader->source.plan->prices, price_columns(reader)->references_of_parts, chunk, references);
  EACH_ROW(row, rows) deals[row] = deal_at(&of, references, row);
  for (size_t i = 0; i < of.further.count; i++) {
    size_t slot = further_slot(&of, i);
    if (!bit_get(rows->words, slot % CHUNK_ROWS) || of.slots[slot] == NO_OFFER) continue;
    Deal *best = &deals[slot % CHUNK_ROWS], part = deal_at(&of, references, slot);
    if (is_of_set(&of, i))
      *best = (Deal){sum_of(best->amount, part.amount),
                     best->amount == NO_OFFER ? part.reference : sum_of(best->reference, part.reference)};
    else if (interval_has(within, part.amount) &&
             (!is_offer_within(best->amount, within) || part.amount < best->amount))
      *best = part;
  }
  EACH_ROW(row, rows)
    if (!interval_has(within, deals[row].amount)) deals[row].amount = NO_OFFER;
}

// Each further alternative is taken out, which leaves the first of them, and the sets, to be joined.
void part_offers_gather(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all) {
  Arena *arena = reader->source.arena;
  Slots of = read_offers(reader, scratch, block->chunk, &block->mask);
  for (size_t i = 0; i < of.further.count; i++) {
    if (is_of_set(&of, i)) continue;
    size_t slot = further_slot(&of, i);
    if (bit_get(block->mask.words, slot % CHUNK_ROWS) && is_offer_within(of.slots[slot], within))
      *PUSH(arena, *all) = of.slots[slot];
    of.slots[slot] = NO_OFFER;
  }
  join_parts(&of, scratch, INT64_MIN);
  EACH_ROW(row, &block->mask)
    if (is_offer_within(of.slots[row], within)) *PUSH(arena, *all) = of.slots[row];
}
