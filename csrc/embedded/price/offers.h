// Selling prices, a chunk at a time: the rule of model/offer.h, over the columns of the query's price lists.
// A row's prices are by part (part_offers.h) or by variant (variant_offers.h).
// spec/catalog/rules/offers_spec.lua holds this and the rule's other forms to one table of cases.
#pragma once

#include "embedded/read/reader.h"

// These keep the rows that pass as a whole. Where prices are by variant, variant_offers.h tells about the others.
void offers_keep_priced(Reader *reader, Arena *scratch, uint32_t chunk, Mask *rows);
void offers_keep_within(Reader *reader, Arena *scratch, uint32_t chunk, Interval amounts, Mask *rows);
void offers_keep_discounted(Reader *reader, Arena *scratch, uint32_t chunk, Interval discounts, Mask *rows);

// Keeps the rows that have an offer `within`, and returns the lowest such offer of each, by row, until the next call.
const int64_t *offers_resolve(Reader *reader, Arena *scratch, RowBlock *block, Interval within);

// Keeps the rows where that offer has a discount, and returns those, by row.
const int64_t *offers_discounts(Reader *reader, Arena *scratch, RowBlock *block, Interval within);

// Drops most of the rows that have no offer in `wanted`, at the speed of a filter.
void offers_keep_near(Reader *reader, Arena *scratch, uint32_t chunk, Interval wanted, Mask *rows);

// Adds the amount of every offer `within` that the block has.
void offers_gather_all(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all);
