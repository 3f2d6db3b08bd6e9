#include "binding/commit.h"

#include "answer/answer.h"
#include "answer/explain.h"
#include "base/deadline.h"
#include "base/moment.h"
#include "binding/lazy.h"
#include "binding/query_tree.h"
#include "binding/to_lua.h"

#include <math.h>

// Its address is the registry's key.
static const char FIXED_NOW = 0;

// Takes a datetime, or nothing to go back to the clock.
static int fix_now(Call *call) {
  lua_State *L = call->L;
  Moment moment = {0};
  bool is_given = !lua_isnoneornil(L, 1);
  if (is_given && !(moment_parse(check_text(L, 1), &moment) && moment.kind == MOMENT_DATETIME))
    fail(INVALID_QUERY, QUOTED " is no datetime with an offset, such as 2030-01-31T12:00:00Z", SHOW(check_text(L, 1)));
  lua_pushlightuserdata(L, (void *)&FIXED_NOW);
  if (is_given)
    lua_pushnumber(L, (lua_Number)moment.milliseconds);
  else
    lua_pushnil(L);
  lua_rawset(L, LUA_REGISTRYINDEX);
  lua_pushboolean(L, true);
  return 1;
}

void commit_register(lua_State *L) {
  static const Function functions[] = {{"fix_now", fix_now}, {0}};
  set_functions(L, functions);
}

QueryEnvironment environment_of(Call *call) {
  QueryEnvironment environment = query_environment_now();
  lua_pushlightuserdata(call->L, (void *)&FIXED_NOW);
  lua_rawget(call->L, LUA_REGISTRYINDEX);
  if (!lua_isnil(call->L, -1)) environment.now = (int64_t)lua_tonumber(call->L, -1);
  lua_pop(call->L, 1);
  return environment;
}

typedef struct {
  lua_State *main;
  lua_Hook hook; // when the call began
} Host;

// On Ctrl-C the interpreters set a hook in the main thread, which raises an error once Lua code runs again.
static bool has_new_hook(void *context) {
  const Host *host = context;
  return lua_gethook(host->main) && lua_gethook(host->main) != host->hook;
}

void watch_call(Call *call) {
  lua_State *L = call->L;
  Host *host = NEW(call->arena, Host);
  host->main = L; // LuaJIT has one hook for all threads
#ifdef LUA_RIDX_MAINTHREAD
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  host->main = lua_tothread(L, -1);
  lua_pop(L, 1);
#endif
  host->hook = lua_gethook(host->main);
  Deadline *deadline = NEW(call->arena, Deadline);
  *deadline = (Deadline){luaL_optnumber(L, 4, INFINITY), has_new_hook, .host = host};
  *arena_defer(call->arena, deadline_end) = deadline;
  deadline_begin(deadline);
}

static Source *source_of(Call *call, const Commit *commit, SourceUse use) {
  watch_call(call);
  const Plan *plan = commit_bind(call, commit, filled_query_from_lua(call, 2));
  return commit->source(commit, call->arena, plan, use);
}

int push_answer(Call *call, const Commit *commit) {
  Source *source = source_of(call, commit, answer_write);
  answer_write(source, lua_output(call));
  return 1;
}

enum { USUAL_BYTES = 256 << 10 }; // room that stays untouched costs nothing, and growing copies the page

int push_answer_lazy(Call *call, const Commit *commit) {
  TapeOutput tape = tape_output(call->arena);
  buffer_room(&tape.bytes, USUAL_BYTES);
  Source *source = source_of(call, commit, answer_write);
  answer_write(source, &tape.out);
  push_lazy(call->L, buffer_view(&tape.bytes), source->commit_token);
  return 1;
}

int push_answer_json(Call *call, const Commit *commit) {
  JsonOutput json = json_output(call->arena);
  buffer_room(&json.text, USUAL_BYTES);
  answer_write(source_of(call, commit, answer_write), &json.out);
  push_text(call->L, buffer_view(&json.text));
  return 1;
}

static void explain(Source *source, Output *out) {
  (void)out;
  explain_plan(source);
}

int push_explanation(Call *call, const Commit *commit) {
  push_text(call->L, explain_plan(source_of(call, commit, explain)));
  return 1;
}

int push_entity(Call *call, const Entity *entity) {
  if (entity)
    entity_write(call->arena, lua_output(call), NO_KEY, entity, &WHOLE_ENTITY);
  else
    lua_pushnil(call->L);
  return 1;
}
