// filterBy, orderBy and top within references(): chooses among the references of a record that has been read.
#pragma once

#include "query/plan.h"

// `all` are of one name. `found` has the keys of each of the plan's `havings`.
EntityReferences related_choose(Arena *arena, const Numbers *found, const Related *related, EntityReferences all);
