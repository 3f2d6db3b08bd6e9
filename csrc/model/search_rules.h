// A schema's `search_rules`, as users write and read them.
#pragma once

#include "model/schema.h"

// `list` may be NULL.
SearchRules search_rules_read(const Reading *reading, const Json *list);
void search_rules_write(Output *out, const SearchRules *rules);
