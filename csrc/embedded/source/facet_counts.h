// How many of some rows have each facet of a reference. See Source.
#pragma once

#include "embedded/read/reader.h"

const uint32_t *count_facets(Reader *reader, const RowSet *rows, const Field *reference, FacetHolders holders);
