// Gives each token all the ways in which the type has it: its forms, in a compound, joined to a neighbour, as a
// measure, in a code, as a synonym, and if there is none of those, as a typo.
#pragma once

#include "search/understanding.h"

// Fills in the senses, but for their demands. Waits.
void expand_tokens(Understanding *understanding);
