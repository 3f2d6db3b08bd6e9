// What ranks the entities that have equally many of the words. analysis/terms.c has the other half: the terms' weights.
#pragma once

#include "search/understanding.h"

// `head` holds where an entity's name has the text's head as its own.
Signals signals_of(const Understanding *understanding, TermQuery *head);
