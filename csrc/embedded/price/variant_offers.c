#include "embedded/price/variant_offers.h"

#include "base/deadline.h"
#include "embedded/read/variant_set.h"

// The price that some variants of one slot have won.
typedef struct {
  uint64_t holders;
  int64_t amount;
  uint32_t slot, row;
  uint32_t cell, column; // the latter among those that were read
} Won;

typedef VECTOR(Won) Wins;

// The variants that win are taken out of `open`.
static void add_wins(Arena *scratch, const PriceContext *context, const Chunk *prices, uint32_t column,
                     const Mask *rows, VariantSet open, Wins *wins) {
  const Holders holders = holders_of(open.slots, prices, LANE_SLOT);
  const Lane amounts = *price_amounts(prices, context);
  CellRuns runs = chunk_runs(scratch, prices, rows);
  bool is_timed = context->has_moment && (prices->lanes[LANE_VALID_FROM].bounds.high > context->moment ||
                                          prices->lanes[LANE_VALID_TO].bounds.low < context->moment);
  const uint64_t *valid = is_timed && runs.count ? price_valid_cells(scratch, prices, context) : NULL;
  Won *restrict next = wins->items + wins->count;
  EACH(run, runs)
    for (size_t cell = run->first; cell < run->end; cell++) {
      size_t stored = (size_t)lane_at(&holders.places, cell), slot = variant_slot(open.slots, stored);
      uint64_t won = holders_bits(&holders, cell) & open.bits[slot] & -(uint64_t)(!valid || bit_get(valid, cell));
      open.bits[slot] &= ~won;
      *next =
          (Won){won, lane_at(&amounts, cell), (uint32_t)slot, (uint32_t)(stored % CHUNK_ROWS), (uint32_t)cell, column};
      next += won != 0;
    }
  wins->count = (size_t)(next - wins->items);
}

// With `each_list`, a variant wins one price in every list.
static Wins read_wins(Reader *reader, Arena *scratch, const RowBlock *block, const ListColumns *columns,
                      bool each_list) {
  size_t room = 0;
  EACH(list, *columns) {
    const Chunk *prices = column_chunk(list->column, block->chunk);
    room += prices ? prices->count : 0;
  }
  if (!room) return (Wins){0};
  Wins wins = {RAW_ARRAY(scratch, Won, room), 0, room};
  VariantSet open = variant_set_of(scratch, variant_slots(reader, block->chunk), block);
  EACH(list, *columns) {
    const Chunk *prices = column_chunk(list->column, block->chunk);
    if (prices && each_list) variant_set_fill(open, &block->mask, block->variants);
    if (prices)
      add_wins(scratch, &reader->source.plan->prices, prices, (uint32_t)(list - columns->items), &block->mask, open,
               &wins);
  }
  return wins;
}

// Finds the wins of a slot: each has the place of another, from 1, or 0 at the end.
typedef struct {
  uint32_t *first, *next;
} Chains;

static Chains chains_new(Reader *reader, Arena *scratch, uint32_t chunk, const Wins *wins) {
  return (Chains){NEW_ARRAY(scratch, uint32_t, variant_slots(reader, chunk)->count),
                  RAW_ARRAY(scratch, uint32_t, wins->count)};
}

static void chain(Chains chains, const Wins *wins, size_t place) {
  chains.next[place] = chains.first[wins->items[place].slot];
  chains.first[wins->items[place].slot] = (uint32_t)place + 1;
}

// Leaves each variant in the lowest of its wins, the earliest on a tie.
static void keep_lowest(Reader *reader, Arena *scratch, uint32_t chunk, Wins *wins) {
  Chains chains = chains_new(reader, scratch, chunk, wins);
  EACH(won, *wins) {
    for (uint32_t at = chains.first[won->slot]; at; at = chains.next[at - 1]) {
      Won *earlier = &wins->items[at - 1], *loser = won->amount < earlier->amount ? earlier : won;
      loser->holders &= ~(won->holders & earlier->holders);
    }
    if (won->holders) chain(chains, wins, (size_t)(won - wins->items));
  }
  size_t kept = 0;
  EACH(won, *wins)
    if (won->holders) wins->items[kept++] = *won;
  wins->count = kept;
}

static Wins read_offers(Reader *reader, Arena *scratch, const RowBlock *block) {
  deadline_spend(WORK_OF_A_CHUNK);
  bool lowest = reader->source.plan->prices.lowest;
  Wins offers = read_wins(reader, scratch, block, &price_columns(reader)->of_variants, lowest);
  if (lowest && offers.count) keep_lowest(reader, scratch, block->chunk, &offers);
  return offers;
}

// Offers, cut so that the variants of each have one reference price.
typedef struct {
  Won offer;
  const Won *reference; // or NULL
} Compared;

typedef VECTOR(Compared) Comparisons;

static int64_t reference_amount(const Compared *compared) {
  return (compared->reference ? compared->reference : &compared->offer)->amount;
}

static Comparisons read_comparisons(Reader *reader, Arena *scratch, const RowBlock *block) {
  Wins offers = read_offers(reader, scratch, block);
  if (!offers.count) return (Comparisons){0};
  Wins references = read_wins(reader, scratch, block, &price_columns(reader)->references_of_variants, false);
  Chains chains = references.count ? chains_new(reader, scratch, block->chunk, &references) : (Chains){0};
  for (size_t place = 0; place < references.count; place++) chain(chains, &references, place);
  size_t room = offers.count + references.count;
  Comparisons comparisons = {RAW_ARRAY(scratch, Compared, room), 0, room};
  EACH(offer, offers) {
    for (uint32_t at = references.count ? chains.first[offer->slot] : 0; at; at = chains.next[at - 1]) {
      Compared both = {*offer, &references.items[at - 1]};
      both.offer.holders &= references.items[at - 1].holders;
      offer->holders &= ~both.offer.holders;
      if (both.offer.holders) *PUSH(scratch, comparisons) = both;
    }
    if (offer->holders) *PUSH(scratch, comparisons) = (Compared){*offer, NULL};
  }
  return comparisons;
}

void variants_mark_priced(Reader *reader, Arena *scratch, const RowBlock *block, uint64_t *passing) {
  Wins wins = read_wins(reader, scratch, block, &price_columns(reader)->of_variants, false);
  EACH(won, wins) passing[won->slot] |= won->holders;
}

void variants_mark_within(Reader *reader, Arena *scratch, const RowBlock *block, Interval amounts, uint64_t *passing) {
  Wins offers = read_offers(reader, scratch, block);
  EACH(offer, offers) passing[offer->slot] |= offer->holders & -(uint64_t)interval_has(amounts, offer->amount);
}

void variants_mark_discounted(Reader *reader, Arena *scratch, const RowBlock *block, Interval discounts,
                              uint64_t *passing) {
  RowBlock compared = *block;
  price_keep_listed(&price_columns(reader)->references_of_variants, block->chunk, &compared.mask);
  Comparisons comparisons =
      mask_is_empty(&compared.mask) ? (Comparisons){0} : read_comparisons(reader, scratch, &compared);
  EACH(item, comparisons)
    if (interval_has(discounts, discount_of(item->offer.amount, reference_amount(item))))
      passing[item->offer.slot] |= item->offer.holders;
}

void variant_offers_lowest(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, int64_t *amounts) {
  Wins offers = read_offers(reader, scratch, block);
  EACH(offer, offers)
    amounts[offer->row] = MIN(amounts[offer->row], interval_has(within, offer->amount) ? offer->amount : NO_OFFER);
}

// A row's variants lie in the order of their ids, so this settles a tie.
static size_t first_holder(const Won *offer) {
  return (size_t)offer->slot * 64 + (size_t)__builtin_ctzll(offer->holders);
}

void variant_offers_deals(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Deal *deals) {
  Comparisons comparisons = read_comparisons(reader, scratch, block);
  size_t *holders = NEW_ARRAY(scratch, size_t, CHUNK_ROWS); // of each row's deal
  EACH(item, comparisons) {
    const Won *offer = &item->offer;
    Deal *best = &deals[offer->row];
    if (!interval_has(within, offer->amount) || offer->amount > best->amount) continue;
    if (offer->amount == best->amount && first_holder(offer) > holders[offer->row]) continue;
    *best = (Deal){offer->amount, reference_amount(item)};
    holders[offer->row] = first_holder(offer);
  }
}

static Amounts amounts_of(const ListColumns *columns, uint32_t chunk, const Won *won) {
  const Chunk *prices = column_chunk(columns->items[won->column].column, chunk);
  if (!prices) fail_damaged();
  const Lane *lanes = prices->lanes;
  return (Amounts){lane_at(&lanes[LANE_WITHOUT_TAX], won->cell), lane_at(&lanes[LANE_WITH_TAX], won->cell)};
}

void variant_offers_list(Reader *reader, Arena *scratch, const RowBlock *block, Offers *offers) {
  const PriceColumns *columns = price_columns(reader);
  Comparisons comparisons = read_comparisons(reader, scratch, block);
  EACH(item, comparisons) {
    const Won *won = &item->offer;
    size_t word = won->slot < CHUNK_ROWS
                      ? 0
                      : won->slot + 1 - variant_further_slots(variant_slots(reader, block->chunk), won->row).first;
    Offer *offer = PUSH(reader->source.arena, offers[won->row]);
    offer->part = (int64_t)word * 64 + __builtin_ctzll(won->holders);
    offer->amounts = amounts_of(&columns->of_variants, block->chunk, won);
    offer->reference =
        item->reference ? amounts_of(&columns->references_of_variants, block->chunk, item->reference) : offer->amounts;
    offer->discount = discount_of(won->amount, reference_amount(item));
    offer->list = columns->of_variants.items[won->column].name;
  }
}

void variant_offers_gather(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all) {
  Wins offers = read_offers(reader, scratch, block);
  EACH(offer, offers)
    for (uint32_t left = interval_has(within, offer->amount) ? bits_in(offer->holders) : 0; left; left--)
      *PUSH(reader->source.arena, *all) = offer->amount;
}
