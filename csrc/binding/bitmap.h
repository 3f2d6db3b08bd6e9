// vitrine.bitmap: a Roaring set of keys.
#pragma once

#include "base/numbers.h"
#include "binding/call.h"

// Sets its functions in the module, which is on top of the stack.
void bitmap_register(lua_State *L);

// NULL if the value is no bitmap.
const Numbers *bitmap_keys(Call *call, int index);

void bitmap_push_keys(lua_State *L, const Numbers *keys);
