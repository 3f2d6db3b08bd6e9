// The nodes of one hierarchy, in the order of their PMPTT bounds.
// A node owns an interval within its parent's, so its subtree is the nodes that follow it up to its right bound.
#pragma once

#include "base/key_index.h"
#include "model/entity.h"

// What a store keeps of a node.
typedef struct {
  int32_t pk, parent;
  int64_t order;
  Text locales;        // each followed by a space
  int64_t left, right; // 0 in an orphan
  bool is_unpublished;
} NodeFacts;

typedef VECTOR(NodeFacts) NodeList;

// Without bounds. The entity needs NODE_PARTS.
NodeFacts node_facts_of(Arena *arena, const Entity *entity);
#define NODE_PARTS (PART_SECTIONS | PART_VARIANTS)

// The stored form, which leaves out the key. What is taken is copied into the arena.
void node_facts_encode(Buffer *out, const NodeFacts *node);
NodeFacts node_facts_take(Arena *arena, Text *rest, int32_t pk);

bool node_facts_equal(const NodeFacts *a, const NodeFacts *b);

bool node_has_locale(const NodeFacts *node, Text locale);

typedef struct Tree {
  NodeList nodes;  // by left bound, then the orphans
  uint32_t rooted; // how many are not orphans
  // For those, by position:
  uint32_t *above; // the parent, or NO_POSITION
  uint32_t *end;   // one past the subtree
  KeyIndex index;
  uint32_t *by_key; // the positions of all nodes
} Tree;

// Takes over the nodes, which come sorted by key.
Tree *tree_new(Arena *arena, NodeList nodes);

// NO_POSITION for an orphan too.
static inline uint32_t tree_find(const Tree *tree, int64_t pk) {
  uint32_t position = key_index_find(&tree->index, pk);
  return position < tree->rooted ? position : NO_POSITION;
}
