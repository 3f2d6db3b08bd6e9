// Counts the words of names among some rows, for suggestions. The words are taken from the commonest in the whole type
// down, until none that is left can be among the first.
#pragma once

#include "embedded/words/word_reader.h"

// As `count_names` in query/source.h.
TermCounts count_names(Reader *reader, const RowSet *rows, Texts starts, size_t wanted);
