// The stems of a language's words, taken after their accents are off.
#pragma once

#include "analysis/grammar.h"

typedef struct {
  Text end, plain;
} Irregular;

typedef struct {
  const Grammar *grammar;
  VECTOR(Irregular) irregulars;
  struct sb_stemmer *stemmer; // NULL if Snowball has none, or the grammar has endings
  char room[2 * MAX_TOKEN_BYTES];
} Language;

// For a tag such as "de-AT", or an empty one. It closes with the arena.
Language *language_open(Arena *arena, Text tag);

// Valid until the next call.
Text language_stem(Language *language, Text token);

// Whether they are forms of one word.
bool language_takes_as_one(Language *language, Arena *arena, Text a, Text b);

// The token with a, o and u for each ae, oe and ue that may stand for an umlaut.
Text umlauts_joined(Arena *arena, Text token);

// Whether "de" or "de-AT" covers the tag "de-AT".
bool language_covers(Text language, Text tag);

// Terms are comparable only with terms of the same version: that of ICU, Snowball, libxml2 and this folder's rules.
uint32_t analysis_version(void);
