// Completes a search's last word from the names of the entities that it finds, and of their brands and kinds.
#pragma once

#include "search/searching.h"

// The member `suggestions`. `searching` is NULL if the text was empty.
void suggestions_write(const Searching *searching, Output *out, Scope *baseline, size_t wanted);
