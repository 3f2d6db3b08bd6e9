// What Lua needs to read a shop's CSV files: lua/vitrine/csv.
#pragma once

#include "binding/call.h"

// Sets its functions in the module, which is on top of the stack.
void sheet_register(lua_State *L);
