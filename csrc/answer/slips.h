// What is probably a slip in a query, though it is no error. `explain` points these out.
#pragma once

#include "query/source.h"

// A line for each.
void slips_describe(Source *source, Buffer *out);
