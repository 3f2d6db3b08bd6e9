// Reads words that name a facet: "size xl", "farbe rot", "not black". The facets are those of the references that lend.
#pragma once

#include "search/understanding.h"

// Whether they begin at the token `condition->first`. If so, it fills in the rest, but for the phrase.
bool facet_words_read(const Understanding *understanding, const Grammar *grammar, Condition *condition);
