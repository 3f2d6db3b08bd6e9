// For vitrine.resty: HTML as a tree of Lua tables, to be made safe, and a template's pieces as HTML.
#pragma once

#include "binding/call.h"

void html_register(lua_State *L);
