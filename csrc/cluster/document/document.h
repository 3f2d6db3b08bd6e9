// One version of an entity, as a document: its version and record in `body`, and the terms that it is found by. It has
// the terms of all its variants, so a clause finds it if one of them passes. Which do is in variant_table.h.
#pragma once

#include "base/collation.h"
#include "cluster/state.h"
#include "model/record.h"

// Adds to the type's `differences` and `irregular_lists`.
Text document_of(Arena *arena, Collators *collators, ClusterType *type, const Entity *entity, Record record,
                 int64_t commit);

// Whether a sum of its prices could be beyond what a double holds.
bool has_wide_prices(const Entity *entity);
