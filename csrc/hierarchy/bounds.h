// Gives out PMPTT bounds. Gaps are left between them, so most changes to a tree renumber few nodes or none. The
// gaps are shared out in proportion to the subtrees, from 2^53 numbers. When they run out, the smallest subtree that
// has room is renumbered.
#pragma once

#include "hierarchy/family.h"

// Keeps the bounds that are still right, and takes those of orphans away. The family has no cycle.
void bounds_assign(Arena *arena, Family *family, Text type);
