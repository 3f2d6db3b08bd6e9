// How many of some rows have each value of an attribute.
#pragma once

#include "embedded/read/reader.h"

ValueCounts count_attribute_values(Reader *reader, const RowSet *rows, const Field *attribute);
