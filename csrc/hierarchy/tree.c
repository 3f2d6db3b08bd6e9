#include "hierarchy/tree.h"

#include "base/limits.h"
#include "model/publishing.h"

NodeFacts node_facts_of(Arena *arena, const Entity *entity) {
  Buffer locales = {.arena = arena};
  EACH(section, entity->sections)
    if (section->locale.size) buffer_format(&locales, "%.*s ", SHOW(section->locale));
  return (NodeFacts){.pk = entity->pk,
                     .parent = entity->parent,
                     .order = entity->order,
                     .locales = buffer_view(&locales),
                     .is_unpublished = !entity_is_published(entity)};
}

void node_facts_encode(Buffer *out, const NodeFacts *node) {
  int64_t numbers[] = {node->parent, node->order, node->left, node->right, node->is_unpublished};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) buffer_signed(out, numbers[i]);
  buffer_sized(out, node->locales);
}

NodeFacts node_facts_take(Arena *arena, Text *rest, int32_t pk) {
  NodeFacts node = {.pk = pk, .parent = (int32_t)take_signed(rest)};
  node.order = take_signed(rest);
  node.left = take_signed(rest);
  node.right = take_signed(rest);
  node.is_unpublished = take_signed(rest);
  node.locales = text_copy(arena, take_sized(rest));
  return node;
}

bool node_facts_equal(const NodeFacts *a, const NodeFacts *b) {
  return a->left == b->left && a->right == b->right && a->parent == b->parent && a->order == b->order &&
         a->is_unpublished == b->is_unpublished && text_equal(a->locales, b->locales);
}

bool node_has_locale(const NodeFacts *node, Text locale) {
  for (size_t start = 0, at = 0; at < node->locales.size; at++) {
    if (node->locales.data[at] != ' ') continue;
    if (text_equal((Text){node->locales.data + start, at - start}, locale)) return true;
    start = at + 1;
  }
  return false;
}

static int bounds_order(const void *left, const void *right) {
  const NodeFacts *a = left, *b = right;
  return COMPARE((uint64_t)a->left - 1, (uint64_t)b->left - 1); // 0 wraps to the end
}

static void link_nodes(Tree *tree) {
  const NodeFacts *nodes = tree->nodes.items;
  uint32_t open = NO_POSITION;
  int depth = 0;
  for (uint32_t at = 0; at <= tree->rooted; at++) {
    for (; open != NO_POSITION && (at == tree->rooted || nodes[at].left > nodes[open].right); depth--) {
      assert(open < at); // a subtree is the positions from its top to its end
      tree->end[open] = at;
      open = tree->above[open];
    }
    if (++depth > MAX_TREE_DEPTH && at < tree->rooted) fail_damaged();
    tree->above[at] = open;
    open = at;
  }
}

Tree *tree_new(Arena *arena, NodeList nodes) {
  EACH(node, nodes)
    if (node->pk <= (node > nodes.items ? node[-1].pk : 0) || node->left < 0 || node->right < node->left)
      fail_damaged();
  Tree *tree = NEW(arena, Tree);
  tree->by_key = RAW_ARRAY(arena, uint32_t, nodes.count);
  tree->index = key_index_new(arena, nodes.count, nodes.count ? nodes.items[nodes.count - 1].pk : 0);
  for (size_t i = 0; i < nodes.count; i++) tree->by_key[i] = (uint32_t)nodes.items[i].pk;

  SORT(nodes, bounds_order);
  tree->nodes = nodes;
  EACH(node, nodes) {
    key_index_set(&tree->index, node->pk, (uint32_t)(node - nodes.items));
    tree->rooted += node->left != 0;
  }
  for (size_t i = 0; i < nodes.count; i++) tree->by_key[i] = key_index_find(&tree->index, tree->by_key[i]);
  tree->above = RAW_ARRAY(arena, uint32_t, tree->rooted + 1);
  tree->end = RAW_ARRAY(arena, uint32_t, tree->rooted);
  link_nodes(tree);
  return tree;
}
