// Clauses on the field `amounts` (cluster/document/price_ranges.h), which spare the script most documents.
#pragma once

#include "cluster/read/translate.h"

// Holds for each document that has an offer within `amounts`, and for some others.
void write_possible_offer(Buffer *out, const PriceContext *prices, Interval amounts);

// Holds only for documents that have one, and for most of them.
void write_certain_offer(Buffer *out, const PriceContext *prices, Interval amounts);
