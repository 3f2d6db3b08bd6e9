// Lua's numbers as decimal text, and back, with no digit lost.
#pragma once

#include "binding/call.h"

// The metatable of `{ "0.12345678901234567890" }`: a JSON number that no Lua number holds.
#define EXACT_NUMBER "vitrine.number"

// The shortest text that reads back as the number at `index`. `data` is NULL for an infinity or a NaN.
Text number_text(Call *call, int index);

static inline void push_integer(lua_State *L, int64_t number) {
#if LUA_VERSION_NUM >= 503
  lua_pushinteger(L, number);
#else
  lua_pushnumber(L, (lua_Number)number);
#endif
}

void push_number_text(Call *call, Text text);
