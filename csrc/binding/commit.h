// One commit of a catalog, wherever it is kept, and the calls that query it. Each takes the query and its parameters
// as the call's second and third arguments, and perhaps a deadline as the fourth.
#pragma once

#include "binding/call.h"
#include "query/bind/bind.h"
#include "query/source.h"

// What a source is about to be used for. A back end that has to fetch rehearses that.
typedef void (*SourceUse)(Source *source, Output *out);

typedef struct Commit Commit;

struct Commit {
  void *store;
  const Schemas *schemas;
  QueryEnvironment (*environment)(const Commit *commit, Call *call);
  Source *(*source)(const Commit *commit, Arena *arena, const Plan *plan, SourceUse use);
  Purpose purpose; // of its queries
};

// Sets `fix_now` in the module, which is on top of the stack.
void commit_register(lua_State *L);

// Now, unless this Lua state has fixed another moment.
QueryEnvironment environment_of(Call *call);

// Lets the deadline in the fourth argument, or Ctrl-C, end the call.
void watch_call(Call *call);

static inline Plan *commit_bind(Call *call, const Commit *commit, Query *query) {
  return query_bind(query, commit->schemas, commit->environment(commit, call), commit->purpose);
}

int push_answer(Call *call, const Commit *commit);
int push_answer_json(Call *call, const Commit *commit);
int push_answer_lazy(Call *call, const Commit *commit);
int push_explanation(Call *call, const Commit *commit);

// Whole, or nil for NULL.
int push_entity(Call *call, const Entity *entity);

// 0 for a number that no entity can have.
static inline int32_t check_key(lua_State *L, int index) {
  lua_Number key = luaL_checknumber(L, index);
  return key >= 1 && key <= INT32_MAX ? (int32_t)key : 0;
}
