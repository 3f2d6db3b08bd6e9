// Reads a limit on the price: "under 200", "ab 50 €", "100-150 eur".
#pragma once

#include "search/understanding.h"

// Whether one begins at the token `condition->first`. If so, it fills in the rest, but for the phrase.
bool price_limit_read(const Understanding *understanding, const Grammar *grammar, Condition *condition);
