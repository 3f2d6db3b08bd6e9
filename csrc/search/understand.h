// Turns what a visitor typed into clues. A *word* is what stands between spaces, and has one token or several. Each
// token gets all the ways in which the type has it: its forms, joined to a neighbour, in a code, as a synonym, and if
// there is none of those, as a typo. A word holds where all of its tokens do.
#pragma once

#include "search/understanding.h"

// Of the plan's search. Waits.
Understanding *understand(Source *source);
