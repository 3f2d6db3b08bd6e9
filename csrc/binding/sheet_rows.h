// A sheet (base/sheet.h) as a Lua object. A row is a list with a cell for each column of the header, and its `line`.
#pragma once

#include "binding/call.h"

// Sets `sheet`, `feed_sheet` and `to_utf8` in the table on top of the stack.
void sheet_rows_register(lua_State *L);
