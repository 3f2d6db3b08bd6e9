// What a response says of its search.
#pragma once

#include "search/searching.h"

// The member `search`. `wider` is the total of the same query under AS_WORDS, or 0.
void report_write(const Searching *searching, Output *out, Scope *result, int64_t total, int64_t wider);
