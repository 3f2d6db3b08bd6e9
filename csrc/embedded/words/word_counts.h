// How many of a search's words each row has.
//
// The rows are first taken as wholes, a bit each: those with at least one word, with at least two, and so on. That is
// too much only for an *uneven* row, in which some term query holds for only some variants. Such rows are told apart by
// their variants when they turn out to matter.
#pragma once

#include "embedded/words/word_reader.h"

// Applies each FILTER_SEARCH that the filter is, or is a conjunction of; one stands nowhere else. NULL is all rows.
const RowSet *search_narrow(Arena *arena, const Filter *filter, const RowSet *among);

// The bits of a segment's rows that have one word or more, then those with two or more, and so on. They are exact for
// the `wanted` rows. NULL if no row has any.
const uint64_t *search_word_masks(Search *search, uint32_t segment, const uint64_t *wanted);
