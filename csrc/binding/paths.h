// What Lua's own library cannot do with files.
#pragma once

#include "binding/call.h"

// Sets its functions in the module, which is on top of the stack.
void paths_register(lua_State *L);

const char *check_path(lua_State *L, int index);
