// Merges an entity's variants. Each keeps its id from one import to the next, and with that its other prices and
// whatever a script has given it.
//   1. pair the listed variants with the stored ones
//   2. keep, withdraw or drop the stored ones that are left, and add or report the listed ones that are left
//   3. change each, and give ids to the new ones
#pragma once

#include "change/draft.h"

// The patch has some. `former` are the entity's attributes before it.
void merge_variants(Draft *draft, const Patch *patch, const Json *former);
