// hierarchyStatistics: how many distinct entities each subtree holds.
#pragma once

#include "hierarchy/within.h"
#include "query/source.h"

typedef struct NodeTally {
  Arena *arena;
  const Tree *tree;
  Branch branch;
  int32_t *counts;            // from the branch's first position; a subtree's total is their sum over it
  VECTOR(uint32_t) positions; // room for one entity's nodes
} NodeTally;

// Counts entities that each belong to this one node.
static inline void tally_one(NodeTally *tally, int64_t pk, int32_t entities) {
  uint32_t at = key_index_find(&tally->tree->index, pk);
  if (branch_has(&tally->branch, at)) tally->counts[at - tally->branch.first] += entities;
}

// Counts entities that each belong to all of these nodes, once in every subtree.
void tally_several(NodeTally *tally, const int64_t *keys, size_t count, int32_t entities);

void statistics_write(Source *source, Output *out, Scope *result, const Within *within, const TreeRequest *request);
