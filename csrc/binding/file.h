// The Lua objects of an embedded catalog: the open file, a write transaction on it, and an export from it.
#pragma once

#include "binding/call.h"
#include "embedded/read/snapshot.h"

// Sets its functions in the module, which is on top of the stack.
void file_register(lua_State *L);

void writer_register(lua_State *L);
int writer_push(Call *call, Store *store); // or false, while another holds the lock

void export_register(lua_State *L);
int export_push(Call *call, Store *store);

// Answers the query at `index`, with the parameters after it, as a table.
int push_answer(Call *call, Snapshot *snapshot, int index);

// 0 for a number that no entity can have.
static inline int32_t check_key(lua_State *L, int index) {
  lua_Number key = luaL_checknumber(L, index);
  return key >= 1 && key <= INT32_MAX ? (int32_t)key : 0;
}

static inline void refuse_inherited(const Store *store) {
  if (store_is_inherited(store))
    fail(STORAGE, "%s: a transaction or an export cannot go on after a fork", store_path(store));
}
