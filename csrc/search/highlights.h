// Which words of a text a search has matched.
#pragma once

#include "analysis/passages.h"
#include "search/understanding.h"

// For each match among the tokens of a passage of that type: its first and its last byte, counted from 1.
Numbers highlights_in(const Understanding *understanding, Arena *arena, const Schema *schema, const Passage *passage,
                      Tokens tokens);
void highlights_write_ranges(Output *out, Text key, const Numbers *ranges);

// A record's `highlights`.
void highlights_write(const Understanding *understanding, Arena *arena, Output *out, const Entity *entity);
