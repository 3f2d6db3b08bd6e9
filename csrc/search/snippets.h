// The piece of a searchable text that best shows why an entity was found.
#pragma once

#include "search/understanding.h"

// A record's `snippets`. `understanding` is NULL if there is no search.
void snippets_write(const Plan *plan, const Understanding *understanding, const Referents *referents, Arena *arena,
                    Output *out, const Entity *entity);
