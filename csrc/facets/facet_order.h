// The order of the facets within one group of a summary.
#pragma once

#include "base/collation.h"
#include "query/order_key.h"
#include "query/source.h"

typedef struct {
  int32_t pk;
  uint32_t position; // in the FacetList
  int64_t count;
  bool requested;
  const OrderKey *keys; // for `facets_sort`
} ListedFacet;

typedef VECTOR(ListedFacet) ListedFacets;

// They come in the order of their keys.
void facets_sort(Source *source, Collators *collators, const SummarizedReference *summarized, ListedFacets *facets);
