// A lazy response: a tape in Lua's own memory, so that it depends on no commit and no catalog. Each object or list
// that is read becomes a *part*, a userdata that points into the tape and keeps it alive.
#pragma once

#include "base/tape.h"
#include "binding/call.h"

#define PART "vitrine.Part"

// Sets `lazy`, `commit_of` and `row_iterators` in the module, which is on top of the stack.
void lazy_register(lua_State *L);

// Copies the tape, and pushes its root.
void push_lazy(lua_State *L, Text tape, uint64_t commit_token);

// NULL for what is no part.
const TapeValue *to_part(lua_State *L, int index);
