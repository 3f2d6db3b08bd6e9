// The offers of the rows whose prices are by variant, a chunk at a time.
//
// Each cell is a price with the variants that it is for. Lists are read from the best to the worst, and a cell wins
// those of its variants that are still without an offer. Variants that cost the same share a cell, so most rows have
// one.
#pragma once

#include "embedded/price/part_offers.h"
#include "model/offer.h"

// These add to a set (read/variant_set.h) the variants of the block that pass, and perhaps others.
void variants_mark_priced(Reader *reader, Arena *scratch, const RowBlock *block, uint64_t *passing);
void variants_mark_within(Reader *reader, Arena *scratch, const RowBlock *block, Interval amounts, uint64_t *passing);
void variants_mark_discounted(Reader *reader, Arena *scratch, const RowBlock *block, Interval discounts,
                              uint64_t *passing);

// These lower what each row has, NO_OFFER at first, to its variants' lowest offer `within`.
void variant_offers_lowest(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, int64_t *amounts);
void variant_offers_deals(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Deal *deals);

// Adds to those of each row, in no order. Variants that have the same offer share one, whose `part` is the number of
// the first (model/spread.h).
void variant_offers_list(Reader *reader, Arena *scratch, const RowBlock *block, Offers *offers);

// Adds the amount of each variant's offer, if it lies `within`.
void variant_offers_gather(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all);
