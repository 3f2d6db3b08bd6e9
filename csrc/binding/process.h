// Hands this process over to another program, which Lua's own library cannot.
#pragma once

#include "binding/call.h"

// Sets `exec` in the module, which is on top of the stack.
void process_register(lua_State *L);
