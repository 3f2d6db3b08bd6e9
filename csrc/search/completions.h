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
void completions_sort_by_count(Completions *completions);

// How the names of a scope mostly write a word: with its accents, if they have it.
Text usual_spelling(Vocabulary *vocabulary, Scope *scope, Text word);
