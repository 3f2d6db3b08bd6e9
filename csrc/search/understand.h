// Reads what a visitor typed, once, before anything is matched. A *word* is what stands between spaces, and has one
// token or several.
//
// 1. Each token is expanded into all the ways in which the type has it (expansion.h). A word holds where all its tokens
// do.
// 2. Words that state a limit or a facet are taken out, and become filters (conditions.h).
// 3. The head of the rest may name a kind of thing (kinds.h), and its words give what ranks the matches (signals.h).
// 4. The merchant's rules for the text are looked up (rules.h).
//
// All that comes of it is term queries and filters, so no back end knows of any of these steps.
#pragma once

#include "search/understanding.h"

// Of the plan's search. Waits.
Understanding *understand(Source *source);

// What the text would mean if the type had all its terms. It asks nothing, and has no signals.
Understanding *understand_hopefully(Source *source);

// Whether its words and its kind hold for the same entities as the real ones: it only has more leaves, that none has.
bool is_as_hoped(const Understanding *hoped, const Understanding *it);
