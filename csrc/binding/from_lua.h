// Reads Lua values as JSON.
#pragma once

#include "base/json.h"
#include "binding/call.h"

// The metatable that makes an empty table a list.
#define ARRAY "vitrine.array"

static inline bool is_null(lua_State *L, int index) {
  return lua_isnoneornil(L, index) || (lua_islightuserdata(L, index) && !lua_touserdata(L, index));
}

// How many items a table has if its keys are 1 to n, or -1 if they are not.
int64_t list_length(lua_State *L, int index);

// Its texts point into the Lua strings. Members are sorted by name. What is not data fails with `code`.
Json *json_from_lua(Call *call, int index, ErrorCode code);
