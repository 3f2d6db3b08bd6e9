// The relevance of the rows of a scope, as query/score.h defines it without boosts, but for a constant.
#pragma once

#include "embedded/index/sort_key.h"
#include "embedded/read/reader.h"

typedef struct Scores Scores;

const Scores *scores_new(Reader *reader, const Ordering *relevance, const RowSet *scope);

// As key_maker_fill. The rows are some of the scope's.
size_t scores_fill(const Scores *scores, uint32_t chunk, Mask *rows, const SortKey *worst, SortKey *keys);
