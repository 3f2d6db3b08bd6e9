// Text as a terminal shows it.
#pragma once

#include "base/text.h"

// The columns that the text takes.
size_t terminal_columns(Text text);

// Spells out, as JSON does, every character that a terminal would obey rather than show.
Text terminal_escape(Arena *arena, Text text);
