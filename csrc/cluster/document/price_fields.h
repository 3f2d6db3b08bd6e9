// The prices of a document, as lua/vitrine/cluster/painless/prices.lua reads them.
//
// A currency's sellable prices are in one of the binary fields p0, p1… If it has others too, r0, r1… has them all, to
// take reference prices from. Either is a byte for the kind (0, or 1 for a set, or 2 if they are by variant) and then
//
//   flags  currency  list  with tax  without tax  [from  to]  [word  bits]
//     1       3       8       8           8          8    8      1     8      bytes
//
// for each price. The flags are 1 if it begins a part, 2 if it has `from` and `to`, and 4 if it has the variants that
// it is for. Of a part's or a variant's prices in one list, the first usable one counts.
#pragma once

#include "base/buffer.h"
#include "model/entity.h"

// Also writes `turns`, the moments after which a price begins or ends to be valid, and price_ranges.h.
// Returns whether they are even: in any query, either all variants have a usable price or none has.
bool write_price_fields(Buffer *out, const Entity *entity, Texts *marks);

// The `list_bit` of those in which it has a timed price, or that are not even.
int64_t irregular_lists(Arena *arena, const Entity *entity);
