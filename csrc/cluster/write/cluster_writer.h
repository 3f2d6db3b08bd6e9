// A write transaction on a cluster: a change set, turned into documents batch by batch. The host sends them.
#pragma once

#include "change/changes.h"
#include "cluster/view.h"

typedef struct ClusterWriter ClusterWriter;

// `number` is the commit that it is to be. It lives in the view's arena. Waits.
ClusterWriter *cluster_writer_new(View *view, int64_t number);

ChangeSet *cluster_writer_changes(ClusterWriter *writer);
bool cluster_writer_is_full(const ClusterWriter *writer);

// Writes the waiting changes as `{ made, documents, ended }`: the ids and texts of new documents, and the ids of those
// that they replace. They must be searchable before the writer's next search. Waits.
// The last batch checks the rules between entities first, and adds `{ blobs, state, kept_blobs, types, changed,
// dropped }`: what the head is to say, what that names, and whether the documents of a whole type are now dead.
void cluster_writer_take_batch(ClusterWriter *writer, Arena *scratch, bool last, Output *out);
