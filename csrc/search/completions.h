// The words of names that begin with a text, and how many entities of a scope have each.
#pragma once

#include "search/vocabulary.h"

typedef struct {
  Text word, spelling;
  int64_t count, spelled; // how many have the word, and how many that spelling
} Completion;

typedef VECTOR(Completion) Completions;

// Sorted by word.
Completions completions_of(Vocabulary *vocabulary, Scope *scope, Text start, size_t wanted);

// Leaves the `wanted` that most entities have, in that order, and no small word.
void completions_keep_most(Completions *completions, const Vocabulary *vocabulary, size_t wanted);

// Adds the words of the scope's brands and kinds, once the start has narrowed those to a few. Where one is a form of a
// word that is there, that gets the greater count.
void completions_add_lent(Completions *completions, Vocabulary *vocabulary, Scope *scope, Text start);

// How the names of a scope mostly write a word: with its accents, if they have it.
Text usual_spelling(Vocabulary *vocabulary, Scope *scope, Text word);
