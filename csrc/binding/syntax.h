// What Lua needs to run a query on indexes whose schemas the engine does not know: lua/vitrine/attach.
#pragma once

#include "binding/call.h"

// Sets its functions in the module, which is on top of the stack.
void syntax_register(lua_State *L);
