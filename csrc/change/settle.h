// Readies a change set for a back end, which applies it batch by batch, and then the tree and facets of each type.
// The rules that hold between entities are checked here, on the transaction's final state.
#pragma once

#include "change/changes.h"

// Reads what the batch replaces. settle_batch does, unless that has been done.
void settle_load(ChangeSet *set, Arena *scratch, TypeChanges *type);

// Completes each change of the batch, drops those that change nothing, and sorts the rest by key.
void settle_batch(ChangeSet *set, Arena *scratch);

// Forgets the batch, which the back end has applied.
void settle_applied(ChangeSet *set);

typedef struct {
  NodeList nodes; // that are new or other than stored, with their bounds
  Numbers removed_nodes;
  FacetUses facets;      // whose uses have changed, by reference and key
  bool facets_regrouped; // one came into use, went out of use or has another group
} Settlement;

// After the last batch.
Settlement settle_type(ChangeSet *set, Arena *scratch, TypeChanges *type);

// A back end finds entities that may share a value of a unique attribute. This fails if they do.
void settle_unique(const ChangeSet *set, Arena *scratch, const TypeChanges *type, const StoredEntities *suspects);
