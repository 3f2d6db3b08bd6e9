// Finds the last commit of a file whose meta pages are damaged.
//
// Every commit rewrites the leaf that has the catalog's head, which is the first of the data, and the last leaf of the
// free pages, and both tell its number. From the newest head, the branches that lead to it are followed upwards.
#pragma once

#include "embedded/store/page_reader.h"

// `meta` is a sound one, which stays if no later commit is found, or all zeros. False if no page looks like LMDB's.
// A meta that is made here counts no entries, and has only the last leaf of the free pages.
bool meta_recover(Arena *arena, int descriptor, Meta *meta);

// The leaf with the newest head, or NO_PAGE.
size_t find_head_leaf(const PageFile *file, char *page);
