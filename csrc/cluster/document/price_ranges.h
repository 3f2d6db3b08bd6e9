// What lets ranges decide most price filters without the script. The field `amounts` has a number for each price that
// can be an offer: a tag for its currency, list and tax, and then the amount. A set has only the least and the most
// that its parts can add up to. Tags are short hashes and amounts are cut to fit, so a range may find too much, but
// never too little. What is exact is in the marks.
#pragma once

#include "base/buffer.h"
#include "model/spread.h"

enum { AMOUNT_BITS = 40 };

typedef enum { AMOUNT_OF_PRICE, LEAST_SUM, MOST_SUM } AmountKind;

// Sums have no `list`.
int64_t amount_tag(AmountKind kind, Text currency, Text list, bool without_tax);
int64_t tagged_amount(int64_t tag, int64_t amount);

// Each of its numbers for that list is exact, and what the list gives some part or variant at any time.
Text steady_mark(Arena *arena, Text currency, Text list);

// The list gives each part or variant a price at any time, so no worse list counts.
Text covering_mark(Arena *arena, Text currency, Text list);

// `prices` are the sellable ones, each with its variants or its part as holders. Of a holder's prices in one list, the
// first usable one counts. Adds the marks.
void write_price_ranges(Buffer *out, const SpreadPrices *prices, bool is_set, Texts *marks);
