// Counts the words of names among some rows, for suggestions.
#pragma once

#include "embedded/words/word_reader.h"

// As `count_names` in query/source.h.
NameCounts count_names(Reader *reader, const RowSet *rows, Texts starts, size_t wanted);
