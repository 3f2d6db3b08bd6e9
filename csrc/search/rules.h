// The schema's `search_rules`, applied to a search. Like synonyms they are analysed when the query runs.
#pragma once

#include "search/understanding.h"

// It needs the senses of the tokens.
Ruling rules_apply(const Understanding *understanding);

// The members `redirect` and `data`, if a rule has them.
void ruling_write(const Ruling *ruling, Output *out);

// As Source.next_boundary, of the rules' validities.
int64_t rules_next_boundary(const Schema *schema, int64_t from);
