// The order of the facets within one group of a summary.
#pragma once

#include "base/collation.h"
#include "query/order_key.h"
#include "query/source.h"

// They come in the order of their keys. It may give them another place in memory.
void facets_sort(Source *source, Collators *collators, const SummarizedReference *summarized, Items *facets);
