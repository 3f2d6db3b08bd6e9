// Merges prices: those of a record by what identifies them, and those of a sheet by variant, list and currency.
#pragma once

#include "change/draft.h"

// By `id`, or else by list, currency, inner record and validity. With a null for the amount, the price goes.
void merge_price_records(Draft *draft, const Json *records);

// A sheet's prices are merged between these two. The first gives each stored variant its own prices, and the second
// gives each price the id of its variant.
void prices_deal_out(Draft *draft, const Holders *stored);
void prices_collect(Draft *draft);

// A sale price that is not below the regular one is no sale.
void merge_variant_prices(Draft *draft, Holder *variant, const PricePatches *changes);

// Takes a variant off the file's market. False if no other market has it, and then all its prices have gone.
bool prices_withdraw(const Draft *draft, Holder *variant);
