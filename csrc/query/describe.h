// Writes a bound filter for people to read, one constraint a line.
#pragma once

#include "base/buffer.h"
#include "query/plan.h"

void describe_filter(Buffer *out, const Plan *plan, const Filter *filter, int depth);
