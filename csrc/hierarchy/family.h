// Nodes linked by their parents alone, as they are while a transaction has yet to give them bounds.
#pragma once

#include "hierarchy/tree.h"

typedef struct {
  NodeList nodes; // siblings together, in their order
  KeyIndex index;
  Map first_children; // by the parent's key, 0 for the roots
} Family;

// Takes over the nodes.
Family family_new(Arena *arena, NodeList nodes);

// A view of `nodes`. The parent need not exist.
NodeList family_children(const Family *family, int32_t parent);

// The key and all that lie below it, even in a cycle.
Numbers family_descendants(Arena *arena, const Family *family, int32_t pk);

// The keys of some nodes that are their own ancestors, or none.
Numbers family_find_cycle(Arena *arena, const Family *family);
