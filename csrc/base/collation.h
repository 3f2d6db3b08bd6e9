// Sort keys: bytes whose plain order is the Unicode collation of a language.
#pragma once

#include "base/map.h"

// Start with `{.arena = arena}`. Collators open on first use, and close with the arena.
typedef struct {
  Arena *arena;
  Map by_locale[2]; // plain, and numeric
} Collators;

// No locale is the neutral alphabet. With `numeric`, a run of digits sorts as its number.
Text collation_key(Collators *collators, Arena *arena, Text locale, bool numeric, Text text);

// Keys are comparable only with keys of the same version.
uint32_t collation_version(void);
