// Completes a search's last word from the names of the entities that it finds, and of their brands and kinds.
// Stop words are not suggested. The words of brands and kinds are once no more than eight begin so, and a word that is
// also in names has the greater of its two counts.
#pragma once

#include "search/searching.h"

// The member `suggestions`. `searching` is NULL if the text was empty.
void suggestions_write(const Searching *searching, Output *out, Scope *baseline, size_t wanted);
