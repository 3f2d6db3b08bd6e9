// The words that a query's type has: in its own fields, in the query's language and in none, and in the names that its
// references lend it.
#pragma once

#include "analysis/glossary.h"
#include "query/source.h"

// The fields of one type in one locale, or in none.
typedef struct {
  Text locale; // as its terms have it, so marked if they are of what is unpublished
  Language *language;
  bool has_codes;
  const Field *reference; // that lends them; NULL for the type's own
  const Glossary *glossary;
  const struct Tree *tree; // if the lender is one
} Shelf;

typedef struct {
  Source *source;
  Analyser analyser;
  VECTOR(Shelf) shelves;
} Vocabulary;

Vocabulary *vocabulary_open(Source *source);

// Whether some of it is in fields that vary.
bool vocabulary_varies(const Vocabulary *vocabulary);

bool vocabulary_is_small(const Vocabulary *vocabulary, Text token);

Clue *clue_new(Arena *arena, ClueKind kind);

// Where a leaf goes, and what it counts for.
typedef struct {
  Clue *any;
  int share;
  bool if_known; // it is left out unless some entity has it
} Wanted;

// Adds a leaf for a term of one shelf, or for all that it begins. Returns whether it did.
bool vocabulary_add(Vocabulary *vocabulary, const Shelf *shelf, Wanted wanted, ClueKind kind, Text term);

// Adds the leaves of all shelves for every form of a word, or for the words that it begins.
void vocabulary_add_word(Vocabulary *vocabulary, Wanted wanted, Text word);
void vocabulary_add_start(Vocabulary *vocabulary, Wanted wanted, Text start);

// The words that are the fewest slips from a token, if that is few enough. Sorted.
Texts vocabulary_nearest(Vocabulary *vocabulary, Text token);
