// Selling prices, a chunk at a time: the rule of model/price.c, over the columns of the query's price lists.
#pragma once

#include "embedded/read/reader.h"
#include "embedded/read/row_set.h"

// Keeps the rows that have a usable price.
void offers_keep_priced(Reader *reader, Arena *scratch, uint32_t chunk, Mask *rows);

// Keeps the rows that have an offer `within`, and returns the lowest such offer of each, by row, until the next call.
const int64_t *offers_resolve(Reader *reader, Arena *scratch, uint32_t chunk, Interval within, Mask *rows);

// Drops most of the rows that have no offer in `wanted`, at the speed of a filter.
void offers_keep_near(Reader *reader, Arena *scratch, uint32_t chunk, Interval wanted, Mask *rows);

// Adds the amount of every offer `within` that those rows have.
void offers_gather_all(Reader *reader, Arena *scratch, const RowBlock *block, Interval within, Numbers *all);
