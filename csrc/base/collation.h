// Sort keys: bytes whose plain order is the Unicode collation of a language.
#pragma once

#include "base/map.h"

// Start with `{.arena = arena}`. Collators open on first use, and close with the arena.
typedef struct {
  Arena *arena;
  Map by_locale;
} Collators;

Text collation_key(Collators *collators, Arena *arena, Text locale, Text text);

// Keys are comparable only with keys of the same version.
uint32_t collation_version(void);
