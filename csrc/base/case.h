// Comparing texts in any case, by Unicode's simple case folding: one character for one, whatever the language.
#pragma once

#include "base/numbers.h"
#include "base/text.h"

// Bytes that are no UTF-8 stay.
Text case_fold(Arena *arena, Text text);

// These fold `text` as they read it; the other is folded already.
int case_compare(Text text, Text folded);
bool case_starts_with(Text text, Text folded);
bool case_contains(Text text, Text folded);

// The characters that folding turns into one of those that the folded UTF-8 texts have, each followed by what it
// becomes.
Numbers case_foldings(Arena *arena, const Texts *folded);
