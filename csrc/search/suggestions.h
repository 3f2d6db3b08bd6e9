// Completes a search's last word from the names of the entities that it finds.
#pragma once

#include "search/searching.h"

// The member `suggestions`. `searching` is NULL if the text was empty.
void suggestions_write(const Searching *searching, Output *out, Scope *baseline, size_t wanted);

// How the names of a scope mostly write a word: with its accents, if they have it.
Text usual_spelling(Vocabulary *vocabulary, Scope *scope, Text word);
