// Finds the valid name that is nearest to a wrong one.
#pragma once

#include "base/text.h"

// Start with `{.wrong = name}`.
typedef struct {
  Text wrong, nearest;
  size_t distance;
} Spelling;

void spelling_consider(Spelling *spelling, Text valid);

// "; did you mean 'code'?", or "" if nothing was considered.
const char *spelling_hint(Arena *arena, const Spelling *spelling);

// The same, among names that end with NULL.
const char *spelling_hint_among(Arena *arena, Text wrong, const char *const *names);
