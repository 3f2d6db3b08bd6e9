#include "binding/handle.h"

// A handle is not in its userdata, which Lua may collect before the arena of a failed call is reset.
static void release_handle(void *resource) {
  Handle *handle = resource;
  if (--handle->users) return;
  arena_free(&handle->arena);
  free(handle);
}

static Handle *hold(Arena *holder, Handle *handle) {
  *arena_defer(holder, release_handle) = handle;
  handle->users++;
  return handle;
}

static int close_handle(lua_State *L) {
  Handle **slot = luaL_checkudata(L, 1, lua_tostring(L, lua_upvalueindex(1)));
  if (*slot) release_handle(*slot);
  *slot = NULL;
  return 0;
}

void handle_define(lua_State *L, const char *kind, const Function *methods) {
  luaL_newmetatable(L, kind);
  lua_newtable(L);
  set_functions(L, methods);
  lua_pushstring(L, kind);
  lua_pushcclosure(L, close_handle, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, -4, "__gc");
  lua_setfield(L, -2, "close");
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

Handle *handle_new(Call *call) {
  void **held = arena_defer(call->arena, release_handle);
  Handle *handle = *held = calloc(1, sizeof *handle);
  if (!handle) fail(LIMIT, "out of memory");
  handle->users = 1;
  return handle;
}

void handle_push(Call *call, Handle *handle, const char *kind, void *object) {
  Handle **slot = lua_newuserdata(call->L, sizeof(Handle *));
  *slot = NULL;
  luaL_getmetatable(call->L, kind);
  lua_setmetatable(call->L, -2);
  handle->object = object;
  handle->users++;
  *slot = handle;
}

static Handle *check_open(lua_State *L, const char *kind) {
  Handle **slot = luaL_checkudata(L, 1, kind);
  if (*slot) return *slot;
  luaL_error(L, "the %s is closed", kind);
  __builtin_unreachable();
}

void *handle_use(Call *call, const char *kind) {
  return hold(call->arena, check_open(call->L, kind))->object;
}

void handle_keep(Call *call, const char *kind, Arena *holder) {
  hold(holder, check_open(call->L, kind));
}
