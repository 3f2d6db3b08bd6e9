// What search knows of a language: the stems of its words, and the few words that do not name a thing.
#pragma once

#include "base/text.h"

// Words are as tokens are (tokens.h), and each stands between spaces.
typedef struct {
  const char *code;
  const char *small;
  const char *asides;     // in a name, what follows these is not the thing itself: a case *for* a phone
  const char *without;    // what follows these is absent; a visitor wishes for that with the first
  const char *free;       // what stands before these is absent
  const char *lacking[3]; // endings that say the same, up to a NULL
} Grammar;

typedef struct {
  const Grammar *grammar;
  struct sb_stemmer *stemmer; // NULL if Snowball has none
} Language;

// For a tag such as "de-AT", or an empty one. It closes with the arena.
Language *language_open(Arena *arena, Text tag);

// Valid until the next call.
Text language_stem(Language *language, Text token);

bool is_listed(const char *words, Text token);
bool grammar_is_without(const Grammar *grammar, Text token);

// Whether "de" or "de-AT" covers the tag "de-AT".
bool language_covers(Text language, Text tag);

// Terms are comparable only with terms of the same version: that of ICU, Snowball, libxml2 and this folder's rules.
uint32_t analysis_version(void);
