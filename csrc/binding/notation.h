// How a sheet spells numbers and dates (base/notation.h), as a Lua object.
#pragma once

#include "binding/call.h"

// Sets `notation` and `is_zone` in the table on top of the stack.
void notation_register(lua_State *L);
