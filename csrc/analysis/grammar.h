// What search knows of each language, as data: the few words that name no thing, and how words change.
#pragma once

#include "analysis/tokens.h"

// Entries stand between spaces, and are spelled as tokens are (tokens.h). In a phrase, _ parts the tokens. NULL is
// empty.
typedef const char *WordList;

typedef struct {
  const char *code;

  WordList small;
  WordList asides;       // in a name, what follows these is not the thing itself: a case *for* a phone
  WordList prepositions; // a head (heads.h) stands before the first of these
  WordList without;      // what follows these is absent; a visitor wishes for that with the first
  WordList free;         // what stands before these is absent
  WordList lacking;      // endings that say the same

  // The phrases of conditions (search/conditions.h).
  WordList at_most, at_least;
  WordList from, to; // around the first amount of a range
  WordList money;    // what people call a currency
  WordList measures; // after a number, these show that it is no price; measures.h knows the units
  WordList negations;
  WordList size, colour;

  WordList irregular; // ends of words, each with the end of its plain form: knives>knife
  // Where Snowball has no stemmer: the endings of cases, and those that are taken off what remains, as a word's plain
  // form may end like another's case.
  WordList endings, inner_endings;
  bool head_first; // chaussures de sport
  bool compounds;  // Wanderschuhe
  bool umlauts;    // may be typed as ae, oe and ue
} Grammar;

// For a code such as "de". One that is not known has empty lists.
const Grammar *grammar_of(const char *code);

// Takes the next entry from the front of a list. False at its end.
bool list_take(WordList *list, Text *entry);

bool is_listed(WordList list, Text token);

// How many tokens from `first` on are an entry: the most, or 0.
size_t listed_phrase(WordList list, const Token *first, const Token *end);

bool grammar_is_without(const Grammar *grammar, Text token);
