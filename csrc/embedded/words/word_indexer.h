// Brings the search index of one type in line with a commit, a segment at a time. Only posting lists that differ are
// written, those of all segments together.
#pragma once

#include "embedded/index/indexer.h"

void words_apply(const Indexer *indexer, Arena *scratch, const Moves *moves, uint64_t commit);
