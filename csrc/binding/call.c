#include "binding/call.h"

#define SCRATCH "vitrine.scratch"

// One for each Lua state. Its memory is kept between calls.
typedef struct {
  Arena arena;
  bool busy; // a finalizer can make a call within a call
} Scratch;

typedef struct {
  Call call;
  const Function *function;
  int results;
} Running;

static void run_body(void *context) {
  Running *running = context;
  running->results = running->function->body(&running->call);
}

static int run_attempt(lua_State *L) {
  Running *running = lua_touserdata(L, -1);
  lua_pop(L, 1);
  Error error;
  if (attempt(&error, run_body, running)) return running->results;
  lua_settop(L, 0);
  lua_pushnil(L);
  lua_pushstring(L, error.message);
  lua_pushstring(L, error_code_name(error.code));
  return 3;
}

static int run_function(lua_State *L) {
  Scratch *scratch = lua_touserdata(L, lua_upvalueindex(1));
  bool is_nested = scratch->busy;
  Arena own = {0};
  Running running = {{L, is_nested ? &own : &scratch->arena}, lua_touserdata(L, lua_upvalueindex(2)), 0};
  lua_pushvalue(L, lua_upvalueindex(3));
  lua_insert(L, 1);
  lua_pushlightuserdata(L, &running);

  void *mark = attempts_mark();
  scratch->busy = true;
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  scratch->busy = is_nested;
  attempts_rewind(mark);
  if (is_nested)
    arena_free(&own);
  else
    arena_reset(&scratch->arena);
  return status ? lua_error(L) : lua_gettop(L);
}

static int free_scratch(lua_State *L) {
  Scratch *scratch = lua_touserdata(L, 1);
  arena_free(&scratch->arena);
  scratch->busy = true; // so that a later finalizer's call keeps no memory here
  return 0;
}

static void push_scratch(lua_State *L) {
  if (push_field(L, LUA_REGISTRYINDEX, SCRATCH) != LUA_TNIL) return;
  lua_pop(L, 1);
  *(Scratch *)lua_newuserdata(L, sizeof(Scratch)) = (Scratch){0};
  lua_newtable(L);
  lua_pushcfunction(L, free_scratch);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, SCRATCH);
}

void set_functions(lua_State *L, const Function *functions) {
  for (const Function *function = functions; function->name; function++) {
    push_scratch(L);
    lua_pushlightuserdata(L, (void *)function);
    lua_pushcfunction(L, run_attempt);
    lua_pushcclosure(L, run_function, 3);
    lua_setfield(L, -2, function->name);
  }
}
