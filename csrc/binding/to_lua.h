// An Output that builds Lua values. The finished document is left on the stack.
#pragma once

#include "base/output.h"
#include "binding/call.h"

Output *lua_output(Call *call);
