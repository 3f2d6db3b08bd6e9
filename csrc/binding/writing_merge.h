// The methods of a transaction with which an import merges patches into what is stored (change/merge.h).
#pragma once

#include "binding/call.h"

// (patch, scope) merges and writes. A sheet's patch is a vitrine.Patch, and any other is { record =, line = }.
// Gives the key, and if there is something to report, { missed = places, rounded =, obstacle = }.
int writing_merge(Call *call);

// (pk, with_variants) gives what a product is found by, as a vitrine.import.Identifiers, or nil if there is none.
int writing_identifiers(Call *call);

// Sets `scope(table)`, which makes a MergeScope, in the table on top of the stack.
void scope_register(lua_State *L);
