// How many of some rows have each facet of a reference. See Source.
#pragma once

#include "embedded/read/reader.h"

FacetCounts count_facets(Reader *reader, const RowSet *rows, const Field *reference, FacetHolders holders);
