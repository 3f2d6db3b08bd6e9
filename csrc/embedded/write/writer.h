// A write transaction on a catalog file: a change set, applied to LMDB in batches and committed at once.
#pragma once

#include "change/changes.h"
#include "embedded/read/snapshot.h"

typedef struct Writer Writer;

// NULL while another writer holds the lock. Freeing the arena ends it, and undoes what was not committed.
// A file of an older format is refused, or with `replaces_older` taken for an empty one, which the commit makes it.
Writer *writer_try_begin(Arena *arena, Store *store, bool replaces_older);

ChangeSet *writer_changes(Writer *writer);

// The catalog as the transaction found it.
Snapshot *writer_snapshot(Writer *writer);

// Applies the waiting changes, if there are many or `all` is set, so that memory stays bounded.
// After a failure here or in the commit, the writer can only be ended.
void writer_spill(Writer *writer, Arena *scratch, bool all);
// For a mirror: what it holds, and the text that its cluster's commit token is made from, if that is known.
void writer_note_upstream(Writer *writer, Text note, Text token);
// One that has changed nothing makes no commit.
void writer_commit(Writer *writer, Arena *scratch);
