// The few things of the operating system that Lua's own library lacks.
#pragma once

#include "binding/call.h"

// Sets them in the module, which is on top of the stack.
void system_register(lua_State *L);
