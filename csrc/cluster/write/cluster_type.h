// One entity type in a write transaction on a cluster.
#pragma once

#include "change/settle.h"
#include "cluster/read/lookup.h"

typedef struct {
  View *view;
  const ClusterType *stored; // NULL if it is new, or has been cleared
  ClusterType next;
  int64_t number; // of the transaction
  bool has_sent;  // documents
  Map documents;  // the id of each entity's current document, where that is known
  Map claims;     // the first entity that was seen with each hash of a unique value
  Numbers suspects;
} WrittenClusterType;

// These read for a change set (change/base.h), and wait.
void cluster_type_read(WrittenClusterType *type, Arena *arena, StoredEntities *entities);
StoredEntities cluster_type_read_all(WrittenClusterType *type, Arena *arena);
NodeList cluster_type_nodes(WrittenClusterType *type, Arena *arena);
void cluster_type_facets(WrittenClusterType *type, FacetUses *facets);

// Notes which entities may share a unique value with one of the batch. Waits.
void cluster_type_find_suspects(WrittenClusterType *type, Arena *scratch, const TypeChanges *changes);
void cluster_type_check_suspects(WrittenClusterType *type, Arena *scratch, ChangeSet *set, TypeChanges *changes);

// The id of the entity's current document, which is then `id`. Either has no `data` where there is none.
Text cluster_type_swap_document(WrittenClusterType *type, int32_t pk, Text id);
