#include "hierarchy/family.h"

static int sibling_order(const void *left, const void *right) {
  const NodeFacts *a = left, *b = right;
  if (a->parent != b->parent) return COMPARE(a->parent, b->parent);
  return a->order != b->order ? COMPARE(a->order, b->order) : COMPARE(a->pk, b->pk);
}

Family family_new(Arena *arena, NodeList nodes) {
  SORT(nodes, sibling_order);
  int32_t highest = 0;
  EACH(node, nodes) highest = MAX(highest, node->pk);
  Family family = {.nodes = nodes, .index = key_index_new(arena, nodes.count, highest)};
  EACH(node, nodes) {
    key_index_set(&family.index, node->pk, (uint32_t)(node - nodes.items));
    if (node == nodes.items || node[-1].parent != node->parent)
      map_number_entry(arena, &family.first_children, (uint64_t)node->parent)->pointer = node;
  }
  return family;
}

NodeList family_children(const Family *family, int32_t parent) {
  NodeList children = {.items = map_pointer(map_find_number(&family->first_children, (uint64_t)parent))};
  if (!children.items) return children;
  size_t most = family->nodes.count - (size_t)(children.items - family->nodes.items);
  while (children.count < most && children.items[children.count].parent == parent) children.count++;
  return children;
}

Numbers family_descendants(Arena *arena, const Family *family, int32_t pk) {
  Numbers found = {0};
  *PUSH(arena, found) = pk;
  for (size_t i = 0; i < found.count; i++) {
    NodeList children = family_children(family, (int32_t)found.items[i]);
    EACH(child, children)
      if (child->pk != pk) *PUSH(arena, found) = child->pk;
  }
  return found;
}

Numbers family_find_cycle(Arena *arena, const Family *family) {
  const NodeFacts *nodes = family->nodes.items;
  size_t *first_walk = NEW_ARRAY(arena, size_t, family->nodes.count);
  Numbers cycle = {0};
  for (size_t walk = 1; walk <= family->nodes.count && !cycle.count; walk++) {
    uint32_t at = (uint32_t)(walk - 1);
    for (; at != NO_POSITION && !first_walk[at]; at = key_index_find(&family->index, nodes[at].parent))
      first_walk[at] = walk;
    for (; at != NO_POSITION && first_walk[at] == walk; at = key_index_find(&family->index, nodes[at].parent)) {
      first_walk[at] = 0;
      *PUSH(arena, cycle) = nodes[at].pk;
    }
  }
  return cycle;
}
