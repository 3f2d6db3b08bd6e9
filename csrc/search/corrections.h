// A text as it was understood: with each typo as the word that most of a scope's entities have.
#pragma once

#include "search/understanding.h"

// Of the bytes before the token `end`, or of all if that is past the last. In lower case. Empty if nothing was mended.
Text corrected_text(const Understanding *understanding, Scope *scope, size_t end);
