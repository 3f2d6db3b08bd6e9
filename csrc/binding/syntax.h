// What Lua needs to bind a query itself, to schemas that the engine does not know: lua/vitrine/attach.
#pragma once

#include "binding/call.h"

// Sets its functions in the module, which is on top of the stack.
void syntax_register(lua_State *L);
