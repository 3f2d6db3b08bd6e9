// What is probably a mistake in a query, though it is no error. `explain` points these out.
#pragma once

#include "query/source.h"

// A line for each.
void warnings_describe(Source *source, Buffer *out);
