// The schema's synonyms, applied to a search. They are analysed when the query runs, so none is ever indexed.
#pragma once

#include "search/vocabulary.h"

// What may stand in the place of some tokens.
typedef struct {
  size_t first, end;
  TermQuery *any;
} Substitute;

typedef VECTOR(Substitute) Substitutes;

Substitutes synonyms_find(Vocabulary *vocabulary, Tokens tokens, bool if_known);
