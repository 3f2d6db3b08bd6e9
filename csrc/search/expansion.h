// Gives each token all the ways in which the type has it: its forms, in a compound, joined to a neighbour, as a
// measure, in a code, as a synonym, and if there is none of those, as a typo.
// A compound that ends with the token counts almost as the token does, if it is in a name or a detail and three letters
// or more come first. One that begins with four letters or more of the token counts little.
#pragma once

#include "search/understanding.h"

// Fills in the senses, but for their demands.
void expand_tokens(Understanding *understanding);

// Takes the tokens that were found in no way for typos.
void mend_tokens(Understanding *understanding);
