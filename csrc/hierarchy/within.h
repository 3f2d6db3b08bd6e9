// The part of a tree that a hierarchy constraint names.
#pragma once

#include "hierarchy/tree.h"
#include "query/source.h"

typedef struct {
  uint32_t first, end;  // positions
  const bool *excluded; // for each of those, from `first`; NULL if none is
} Branch;

static inline Branch whole_tree(const Tree *tree) {
  return (Branch){0, tree->rooted, NULL};
}

static inline bool branch_has(const Branch *branch, uint32_t position) {
  return position >= branch->first && position < branch->end &&
         !(branch->excluded && branch->excluded[position - branch->first]);
}

static inline bool node_is_hidden(const Plan *plan, const NodeFacts *node) {
  return node->is_unpublished && !plan->with_unpublished;
}

// What is left by `excludingRoot` and `excluding`.
Branch within_branch(Arena *arena, const Tree *tree, const Within *within);

// The keys of the nodes that match, or that a matching reference points to.
Numbers within_keys(Arena *arena, const Tree *tree, const Within *within);

// Replaces the keys that stand for subtrees by all the nodes of those.
const Filter *subtrees_resolve(Source *source, const Filter *filter);
