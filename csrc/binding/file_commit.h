// A snapshot of a file, as the calls that read it see it.
#pragma once

#include "binding/commit.h"
#include "embedded/read/snapshot.h"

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
