// The records of a page, made from the columns as far as those have them. A stored record is opened only for what is
// nowhere else, and then only that part of it is decoded.
#pragma once

#include "embedded/read/reader.h"

// One for each of the rows, which are in the scope. NULL where columns would spare the plan's content nothing.
const Card *cards_of_rows(Reader *reader, const RowSet *scope, const uint32_t *rows, const Numbers *keys);
