// The Lua objects of a catalog on a cluster: the cache, and a view of one commit. A call on a view, or on its
// transaction, fails with "pending" until Lua has supplied what it wants (cluster/exchange.h).
#pragma once

#include "binding/call.h"

// Sets its functions in the module, which is on top of the stack.
void cluster_register(lua_State *L);
