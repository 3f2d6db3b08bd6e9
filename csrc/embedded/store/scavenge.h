// A scan that goes on to find the entries which damage has cut off from the tree.
//
// The tree decides on all keys but those in its *gaps*. For those, every page that is neither in the tree nor known to
// be free is searched: a leaf by its nodes, a damaged page at every offset, and a large value whose leaf is lost by
// its checksum, which gives the hash of its key. Unless all free pages are known, what is found may be of an earlier
// commit, and is not `is_certain`.
#pragma once

#include "embedded/store/page_scan.h"

// The key of that hash among those that may be missing, or no data. It is asked once all other entries are taken.
typedef Text (*KeyGuesser)(PageScan *scan, Checksum of_key);

void scavenge(PageScan *scan, KeyGuesser guess_key);

// Afterwards: whether a key from `first` to `last` may have been missed.
bool gaps_touch(const PageScan *scan, Text first, Text last);
