// The Lua objects of an embedded catalog: the open file, a write transaction on it, and a walk or an export.
#pragma once

#include "binding/commit.h"
#include "embedded/read/snapshot.h"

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

const char *check_path(lua_State *L, int index);

Commit commit_of_snapshot(Snapshot *snapshot);

static inline void refuse_inherited(const Store *store) {
  if (store_is_inherited(store))
    fail(STORAGE, "%s: a transaction, an export or a walk cannot go on after a fork", store_path(store));
}

// Each call that reads on in a snapshot which an earlier call took begins with this.
static inline void snapshot_go_on(Arena *call_arena, const Snapshot *snapshot) {
  refuse_inherited(snapshot->store);
  store_hold(call_arena, snapshot->store, snapshot->txn_id);
}
