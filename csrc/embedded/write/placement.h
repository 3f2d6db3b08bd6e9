// Gives rows to the entities that a commit has changed.
//
// Most queries ask for one branch of a tree, and cost as many chunks as its entities lie in. So a type that refers to a
// tree with many nodes is laid out in the order of that tree, by each entity's home: its first node. The chunks are
// then like the leaves of a B-tree. Each takes the homes from its fence up to the next one, and is filled to less than
// the brim. When one is full it is split, which moves a thousand rows, and never more.
//
// Any other type takes rows in the order in which its entities come, and uses those of deleted ones again.
#pragma once

#include "embedded/index/row_directory.h"
#include "hierarchy/tree.h"

typedef struct {
  Table *before, *table; // as in an Indexer
  uint32_t type;
  const Schema *schema;
  TypeState *state; // its `home` is that of the tree
  const Tree *tree; // NULL if it has no home
} Placement;

// `keys` is a set. The moves are theirs, also of those that stay in their row, and those that a split makes.
Moves place_rows(const Placement *placement, Arena *arena, const Numbers *keys);
