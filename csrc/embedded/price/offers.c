#include "embedded/price/offers.h"

#include "base/deadline.h"
#include "embedded/index/lane_scan.h"
#include "embedded/price/variant_offers.h"
#include "model/offer.h"

void offers_keep_priced(Reader *reader, Arena *scratch, uint32_t chunk, Mask *rows) {
  const PriceContext *context = &reader->source.plan->prices;
  const PriceColumns *columns = price_columns(reader);
  Mask unpriced = *rows;
  EACH(list, columns->all_variants_priced) {
    const Chunk *priced = column_chunk(list->column, chunk);
    if (priced) mask_remove(&unpriced, &priced->present);
  }
  EACH(list, columns->of_parts) {
    const Chunk *prices = list->is_plain || !context->has_moment ? column_chunk(list->column, chunk) : NULL;
    if (prices) mask_remove(&unpriced, &prices->present);
    if (prices && mask_is_empty(&unpriced)) return;
  }
  EACH(list, columns->of_parts) {
    const Chunk *prices = list->is_plain || !context->has_moment ? NULL : column_chunk(list->column, chunk);
    if (!prices) continue;
    Mask priced = unpriced;
    mask_keep(&priced, &prices->present);
    if (mask_is_empty(&priced)) continue;
    chunk_keep_rows(prices, price_valid_cells(scratch, prices, context), &priced);
    mask_remove(&unpriced, &priced);
  }
  mask_remove(rows, &unpriced);
}

static void keep_within(const int64_t *amounts, Interval within, Mask *rows) {
  within.high = MIN(within.high, NO_OFFER - 1);
  Mask kept = {0};
  if (mask_count(rows) >= DENSE_ROWS)
    numbers_match(amounts, CHUNK_ROWS, within, kept.words);
  else
    for (size_t i = 0; i < CHUNK_WORDS; i++) {
      uint64_t word = 0;
      EACH_BIT(bit, &rows->words[i], 1) {
        int64_t offer = amounts[i * 64 + bit];
        word |= (uint64_t)((offer >= within.low) & (offer <= within.high)) << bit;
      }
      kept.words[i] = word;
    }
  mask_keep(rows, &kept);
}

void offers_keep_within(Reader *reader, Arena *scratch, uint32_t chunk, Interval amounts, Mask *rows) {
  keep_within(part_offers_lowest(reader, scratch, chunk, rows, amounts.low), amounts, rows);
}

const int64_t *offers_resolve(Reader *reader, Arena *scratch, RowBlock *block, Interval within) {
  deadline_spend(WORK_OF_A_CHUNK);
  int64_t *amounts = part_offers_lowest(reader, scratch, block->chunk, &block->mask, within.low);
  variant_offers_lowest(reader, scratch, block, within, amounts);
  keep_within(amounts, within, &block->mask);
  return amounts;
}

static const int64_t *keep_discounts(Arena *scratch, const Deal *deals, Interval wanted, Mask *rows) {
  int64_t *discounts = RAW_ARRAY(scratch, int64_t, CHUNK_ROWS);
  EACH_ROW(row, rows) {
    discounts[row] = deals[row].amount == NO_OFFER ? NO_DISCOUNT : discount_of(deals[row].amount, deals[row].reference);
    if (!interval_has(wanted, discounts[row])) bit_clear(rows->words, row);
  }
  return discounts;
}

void offers_keep_discounted(Reader *reader, Arena *scratch, uint32_t chunk, Interval discounts, Mask *rows) {
  price_keep_listed(&price_columns(reader)->references_of_parts, chunk, rows);
  if (mask_is_empty(rows)) return;
  Deal *deals = RAW_ARRAY(scratch, Deal, CHUNK_ROWS);
  part_offers_deals(reader, scratch, chunk, rows, ALL_NUMBERS, deals);
  keep_discounts(scratch, deals, discounts, rows);
}

const int64_t *offers_discounts(Reader *reader, Arena *scratch, RowBlock *block, Interval within) {
  const PriceColumns *columns = price_columns(reader);
  Mask by_variant = block->mask;
  price_keep_listed(&columns->references_of_variants, block->chunk, &by_variant);
  price_keep_listed(&columns->references_of_parts, block->chunk, &block->mask);
  mask_add(&block->mask, &by_variant);
  Deal *deals = RAW_ARRAY(scratch, Deal, CHUNK_ROWS);
  part_offers_deals(reader, scratch, block->chunk, &block->mask, within, deals);
  variant_offers_deals(reader, scratch, block, within, deals);
  return keep_discounts(scratch, deals, (Interval){0, INT64_MAX}, &block->mask);
}

// Adds the rows that have a price in `wanted` in one of the columns.
static void mark_rows(Reader *reader, Arena *scratch, const ListColumns *columns, uint32_t chunk, Interval wanted,
                      Mask *rows) {
  EACH(list, *columns) {
    const Chunk *prices = column_chunk(list->column, chunk);
    if (!prices) continue;
    size_t words = words_for(prices->count);
    uint64_t *cells = RAW_ARRAY(scratch, uint64_t, words);
    lane_match(price_amounts(prices, &reader->source.plan->prices), prices->count, wanted, cells);
    EACH_BIT(cell, cells, words) bit_set(rows->words, (size_t)lane_at(&prices->lanes[LANE_SLOT], cell) % CHUNK_ROWS);
  }
}

void offers_keep_near(Reader *reader, Arena *scratch, uint32_t chunk, Interval wanted, Mask *rows) {
  const PriceColumns *columns = price_columns(reader);
  const Chunk *parts = column_chunk(columns->parts, chunk);
  bool has_sets = parts && parts->lanes[LANE_IS_SUM].bounds.high;
  Mask near = {0};
  mark_rows(reader, scratch, &columns->of_variants, chunk, wanted, &near);
  // A sum that is at most `high` has a term that is, or is not positive. One that is at least `low` has a term that is
  // at least its share of that.
  if (has_sets && wanted.low > 0) wanted.low /= parts->lanes[LANE_SLOT].bounds.high / CHUNK_ROWS + 1;
  if (has_sets)
    wanted = wanted.high == INT64_MAX && wanted.low > 0 ? wanted : (Interval){INT64_MIN, MAX(wanted.high, 0)};
  mark_rows(reader, scratch, &columns->of_parts, chunk, wanted, &near);
  mask_keep(rows, &near);
}

void offers_gather_all(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all) {
  part_offers_gather(reader, scratch, block, within, all);
  variant_offers_gather(reader, scratch, block, within, all);
}
