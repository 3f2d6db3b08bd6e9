// Brings a file of format 1 to today's, within the transaction that first writes to it.
#pragma once

#include "embedded/store/layout.h"

// Replaces all of `table` with what `former` holds, but for the head, each type's state, and what reindexing makes.
void upgrade_from_format_1(Table *former, Table *table, Arena *scratch);
