#include "hierarchy/within.h"

Branch within_branch(Arena *arena, const Tree *tree, const Within *within) {
  Branch branch = whole_tree(tree);
  if (!within->whole_tree) {
    uint32_t top = tree_find(tree, within->node);
    if (top == NO_POSITION) return (Branch){0};
    branch = (Branch){top + within->excluding_root, tree->end[top], NULL};
  }
  if (!within->excluded.count) return branch;

  bool *excluded = NEW_ARRAY(arena, bool, branch.end - branch.first);
  EACH(key, within->excluded) {
    uint32_t top = tree_find(tree, *key);
    if (top == NO_POSITION) continue;
    for (uint32_t at = MAX(top, branch.first); at < MIN(tree->end[top], branch.end); at++)
      excluded[at - branch.first] = true;
  }
  branch.excluded = excluded;
  return branch;
}

static bool is_direct(const NodeFacts *node, const Within *within) {
  return (within->reference ? node->pk : node->parent) == (within->whole_tree ? 0 : within->node);
}

Numbers within_keys(Arena *arena, const Tree *tree, const Within *within) {
  Branch branch = within_branch(arena, tree, within);
  size_t size = branch.end - branch.first;
  // To pick a large branch out of all nodes in key order is cheaper than to sort it.
  bool large = size > tree->nodes.count / 16;
  Numbers keys = {RAW_ARRAY(arena, int64_t, size), 0, size};
  for (size_t i = 0; i < (large ? tree->nodes.count : size); i++) {
    uint32_t at = large ? tree->by_key[i] : branch.first + (uint32_t)i;
    if (branch_has(&branch, at) && (!within->direct || is_direct(&tree->nodes.items[at], within)))
      keys.items[keys.count++] = tree->nodes.items[at].pk;
  }
  if (!large) numbers_make_set(&keys);
  return keys;
}
