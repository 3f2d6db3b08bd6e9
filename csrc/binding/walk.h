// The records of a query as a Lua object, a few at a time. It keeps the plan, its place, and one step's keys.
#pragma once

#include "binding/commit.h"
#include "binding/handle.h"

void walk_register(lua_State *L);

// The query and its parameters are the call's second and third arguments. `handle` holds what the commit needs.
int walk_push(Call *call, Handle *handle, Commit commit);

// The same for an object of another kind. The second writes a list of records, or at the end nothing, and gives false.
typedef struct Walking Walking;
Walking *walk_new(Call *call, Arena *arena, Commit commit);
bool walk_write_next(Walking *walking, Arena *scratch, Output *out);
