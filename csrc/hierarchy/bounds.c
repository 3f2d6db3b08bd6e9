#include "hierarchy/bounds.h"

#include "base/decimal.h"
#include "base/limits.h"

typedef struct {
  Family *family;
  Text type;
  int64_t *needs; // by position: two numbers for each node of the subtree; 0 for an orphan
} Numbering;

static int64_t *need_of(const Numbering *numbering, const NodeFacts *node) {
  return &numbering->needs[node - numbering->family->nodes.items];
}

static int64_t measure(const Numbering *numbering, int32_t parent, int depth) {
  int64_t total = 0;
  NodeList children = family_children(numbering->family, parent);
  EACH(child, children) {
    if (depth > MAX_TREE_DEPTH)
      fail(LIMIT, "%.*s %d: a hierarchy may be %d levels deep at most", SHOW(numbering->type), child->pk,
           MAX_TREE_DEPTH);
    *need_of(numbering, child) = 2 + measure(numbering, child->pk, depth + 1);
    total += *need_of(numbering, child);
  }
  return total;
}

// Spreads siblings over the numbers between `after` and `before`, if they fit. Half of what is spare goes to their
// subtrees, in proportion to their sizes, and half stays free between them.
static bool share_out(const Numbering *numbering, NodeList siblings, int64_t after, int64_t before) {
  int64_t needed = 0;
  EACH(node, siblings) needed += *need_of(numbering, node);
  int64_t spare = before - after - 1 - needed;
  if (spare < 0) return false;
  int64_t gap = spare / 2 / (int64_t)(siblings.count + 1);
  EACH(node, siblings) {
    int64_t need = *need_of(numbering, node);
    node->left = after + gap + 1;
    node->right = node->left + need - 1 + (int64_t)((Wide)(spare / 2) * need / MAX(needed, 1));
    after = node->right;
  }
  return true;
}

// Leaves in place the siblings whose bounds are in order and wide enough, and fits the others between them.
static bool fill_gaps(const Numbering *numbering, NodeList siblings, int64_t after, int64_t before) {
  NodeList unplaced = {.items = siblings.items};
  EACH(node, siblings) {
    if (node->left <= after || node->right >= before || node->right - node->left + 1 < *need_of(numbering, node)) {
      unplaced.count++;
      continue;
    }
    if (!share_out(numbering, unplaced, after, node->left)) return false;
    after = node->right;
    unplaced = (NodeList){.items = node + 1};
  }
  return share_out(numbering, unplaced, after, before);
}

// The parent's bounds are wide enough, so its children always fit when all of them are renumbered.
static void place_children(const Numbering *numbering, const NodeFacts *parent) {
  NodeList children = family_children(numbering->family, parent->pk);
  if (!fill_gaps(numbering, children, parent->left, parent->right))
    share_out(numbering, children, parent->left, parent->right);
  EACH(child, children) place_children(numbering, child);
}

void bounds_assign(Arena *arena, Family *family, Text type) {
  Numbering numbering = {family, type, NEW_ARRAY(arena, int64_t, family->nodes.count)};
  measure(&numbering, 0, 1);
  place_children(&numbering, &(NodeFacts){.right = MAX_SAFE_INTEGER});
  EACH(node, family->nodes)
    if (!*need_of(&numbering, node)) node->left = node->right = 0;
}
