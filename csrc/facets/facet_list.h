// The facets of one reference that some entity has.
#pragma once

#include "base/key_index.h"

typedef struct {
  int32_t pk;
  int32_t group; // 0 if it has none
} Facet;

typedef VECTOR(Facet) Facets;

typedef struct FacetList {
  Facets facets; // as a summary lists them: by group, then key
  KeyIndex index;
} FacetList;

// Takes over the facets.
FacetList *facet_list_new(Arena *arena, Facets facets);

int facet_order(const void *left, const void *right); // for qsort
