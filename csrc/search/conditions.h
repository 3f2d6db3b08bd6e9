// A *condition* is some words of a text that stand for a filter: a limit on the price, a facet, or the lack of one.
#pragma once

#include "search/understanding.h"

// All that read like one. It needs only the text's tokens.
Conditions conditions_propose(const Understanding *understanding);

// Leaves out those that are rather a part of what something is called, as in "Over 50 Multivitamin". Waits.
Conditions conditions_confirm(Understanding *as_words, Conditions proposed);

// Their limits on the price, all in one.
Interval conditions_amounts(const Conditions *conditions);

const Filter *conditions_filter(Source *source, const Conditions *conditions);

// The member `conditions`, if there are any.
void conditions_write(const Understanding *understanding, Output *out);
