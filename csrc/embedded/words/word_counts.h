// How many of a search's words each row has.
//
// The rows are first taken as wholes, a bit each: those with at least one word, with at least two, and so on. That is
// too much only for an *uneven* row, in which some clue holds for only some variants. Such rows are told apart by their
// variants when they turn out to matter.
#pragma once

#include "embedded/words/word_reader.h"

// Applies each FILTER_SEARCH that the filter is, or is a conjunction of; one stands nowhere else. NULL is all rows.
const RowSet *search_narrow(Arena *arena, const Filter *filter, const RowSet *among);

// Adds WORD_SCORE for each word, by the position of the row.
void search_add_words(Search *search, const SpanRows *rows, int32_t *scores);
