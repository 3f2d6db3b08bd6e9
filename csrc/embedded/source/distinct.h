// A page of the rows that come first in each combination of the plan's distinct attributes.
#pragma once

#include "embedded/read/reader.h"
#include "embedded/read/row_set.h"

// As sort_rows. `total` is set to the number of combinations.
Rows distinct_rows(Reader *reader, const RowSet *rows, const Orderings *order, size_t first, size_t end, size_t *total);
