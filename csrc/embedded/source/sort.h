// Finds the rows of one page without sorting the others: the worst key that can still be on it filters the later
// chunks.
#pragma once

#include "embedded/read/reader.h"
#include "embedded/read/row_set.h"

// The rows at the positions from `first` to before `end`, in that order.
Rows sort_rows(Reader *reader, const RowSet *rows, const Orderings *order, size_t first, size_t end);
