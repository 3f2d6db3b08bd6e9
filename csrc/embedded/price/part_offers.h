// The offers of the rows whose prices are not by variant, a chunk at a time.
//
// Each part of a row has a slot. Lists are read from the worst to the best, and each price overwrites its part's slot,
// so no loop has a branch that depends on the data. The parts are then joined: added up for a set, or else the lowest.
#pragma once

#include "embedded/price/price_columns.h"

#define NO_OFFER INT64_MAX

// From this many rows on, it is quicker to read a chunk's cells straight through than to pick those of each row.
enum { DENSE_ROWS = CHUNK_ROWS / 7 };

// By row, until the next call: the lowest offer from `low` on. A row that has none has NO_OFFER or one below `low`.
// Other rows' mean nothing.
int64_t *part_offers_lowest(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows, int64_t low);

// An offer, and what it is compared with: itself, if it has no reference price.
typedef struct {
  int64_t amount, reference;
} Deal;

// Sets the deal of each row: that of its lowest offer `within`, or NO_OFFER.
void part_offers_deals(Reader *reader, Arena *scratch, uint32_t chunk, const Mask *rows, Interval within, Deal *deals);

// Adds the amount of every offer `within` that those rows have.
void part_offers_gather(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all);
