// The Lua objects of an embedded catalog: the open file, a write transaction on it, and a walk or an export.
#pragma once

#include "binding/file_commit.h"

// Sets its functions in the module, which is on top of the stack.
void file_register(lua_State *L);

int writer_push(Call *call, Store *store); // or false, while another holds the lock

void file_walk_register(lua_State *L);
int file_walk_push(Call *call, Store *store);

void export_register(lua_State *L);
int export_push(Call *call, Store *store);
int push_line(Call *call, JsonOutput *json, bool is_written); // with its line break, or else false

void salvage_register(lua_State *L);

void old_file_register(lua_State *L);
int old_file_push(Call *call, Store *store); // or false, if it has today's format
