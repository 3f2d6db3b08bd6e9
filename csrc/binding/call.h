// Joins the two ways to fail. A function of the module runs with an arena that is freed whatever happens; a failure of
// the engine comes back as `nil, message, code`, and an error of Lua's is raised on.
#pragma once

#include "base/text.h"

#include <lauxlib.h>
#include <lua.h>

#if LUA_VERSION_NUM == 501 && defined(luaL_newlib) // LuaJIT: the original 5.1 lacks that macro
#define lua_rawlen lua_objlen
#elif LUA_VERSION_NUM != 504
#error "vitrine needs Lua 5.4 or LuaJIT 2.1; docs/command-line.md tells how to make LuaRocks use LuaJIT"
#endif

typedef struct {
  lua_State *L;
  Arena *arena;
} Call;

// The body returns how many results it has pushed.
typedef struct {
  const char *name;
  int (*body)(Call *call);
} Function;

// Sets each function, up to one without a name, in the table on top of the stack. The array must be static.
void set_functions(lua_State *L, const Function *functions);

static inline void push_text(lua_State *L, Text text) {
  lua_pushlstring(L, text.data ? text.data : "", text.size);
}

static inline Text check_text(lua_State *L, int index) {
  Text text;
  text.data = luaL_checklstring(L, index, &text.size);
  return text;
}

static inline bool has_metatable(lua_State *L, int index, const char *name) {
  if (!lua_getmetatable(L, index)) return false;
  luaL_getmetatable(L, name);
  bool has = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return has;
}

// Without metamethods, so that no code of the user's runs within a call. Returns the type of what it pushed.
static inline int push_field(lua_State *L, int table, const char *name) {
  lua_pushstring(L, name);
  lua_rawget(L, table);
  return lua_type(L, -1);
}
