// The *head* of a name or a search text is the word that says what the thing is: the "wax" of "Alder Wax for Skis".
#pragma once

#include "analysis/grammar.h"

// The tokens are of `text`, and may be only some of them. NULL if none can be a head.
const Token *head_of(const Grammar *grammar, Text text, Tokens tokens);
