// HTML as a tree of Lua tables, for vitrine.resty to make safe.
#pragma once

#include "binding/call.h"

void html_register(lua_State *L);
