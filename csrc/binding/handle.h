// A Lua object that owns an arena, and with it all that the arena holds. It ends on `close`, or when it is collected.
#pragma once

#include "binding/call.h"

typedef struct {
  Arena arena;
  void *object;
  int users; // Lua, and each call that is using it: a finalizer may close it under them
} Handle;

// Registers a kind of handle with its methods, and `close`.
void handle_define(lua_State *L, const char *kind, const Function *methods);

// It ends with the call, unless it is pushed.
Handle *handle_new(Call *call);
void handle_push(Call *call, Handle *handle, const char *kind, void *object);

// The object of the call's first argument. Raises if that is closed.
void *handle_use(Call *call, const char *kind);

// Keeps the call's first argument, though it be closed, until `holder` is reset.
void handle_keep(Call *call, const char *kind, Arena *holder);
