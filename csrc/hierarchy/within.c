#include "hierarchy/within.h"

#include "base/deadline.h"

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

// Subtrees are nested or apart, so in the order of the tree each either lies in the last one or begins after it.
static Numbers subtree_keys(Arena *arena, const Tree *tree, const Numbers *tops) {
  Numbers positions = {0}, keys = {0};
  EACH(top, *tops)
    if (tree_find(tree, *top) != NO_POSITION) *PUSH(arena, positions) = tree_find(tree, *top);
  numbers_make_set(&positions);
  uint32_t at = 0;
  EACH(top, positions)
    for (at = MAX(at, (uint32_t)*top); at < tree->end[*top]; at++) *PUSH(arena, keys) = tree->nodes.items[at].pk;
  deadline_spend(keys.count);
  numbers_make_set(&keys);
  return keys;
}

const Filter *subtrees_resolve(Source *source, const Filter *filter) {
  Arena *arena = source->arena;
  if (filter->tree)
    return filter_keys(arena, filter->reference,
                       subtree_keys(arena, source->tree(source, filter->tree), &filter->keys));
  Filter *copy = NULL;
  for (size_t i = 0; i < filter->children.count; i++) {
    const Filter *child = subtrees_resolve(source, filter->children.items[i]);
    if (child == filter->children.items[i]) continue;
    if (!copy) {
      copy = arena_copy(arena, filter, sizeof *filter);
      copy->children.items = arena_copy(arena, filter->children.items, filter->children.count * sizeof(Filter *));
      copy->children.capacity = copy->children.count;
    }
    copy->children.items[i] = child;
  }
  return copy ? copy : filter;
}
