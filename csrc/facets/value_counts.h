// The tick boxes of an attribute: its values, each with the number of entities that have it.
#pragma once

#include "query/source.h"

// The commonest first, and then by value.
void value_counts_write(Source *source, Output *out, Scope *scope, const ValueCountRequest *request);
