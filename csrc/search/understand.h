// Turns what a visitor typed into clues. A *word* is what stands between spaces, and has one token or several. Each
// token gets all the ways in which the type has it: its forms, joined to a neighbour, in a code, as a synonym, and if
// there is none of those, as a typo. A word holds where all of its tokens do.
#pragma once

#include "search/vocabulary.h"

enum { MAX_SEARCH_TOKENS = 64 };

typedef enum {
  NEEDED,
  SMALL,    // it only adds to the score
  UNWANTED, // it follows "without", and takes from the score
} Demand;

typedef struct {
  Demand demand;
  Clue *clue;  // CLUE_ANY
  Clues alone; // those of its children that do not lean on the text's last token
  Texts mends; // the words that it is taken for, if it is a typo
} Sense;

typedef struct {
  size_t first, end; // its tokens
  bool is_ignored;   // nothing has it
} Word;

typedef struct {
  Search search; // without the ignored words
  Vocabulary *vocabulary;
  Text text; // the part that counts
  Tokens tokens;
  Sense *senses; // of each token
  VECTOR(Word) words;
  size_t needed; // words, with those that are ignored
  bool is_code;  // the whole text is a whole code
} Understanding;

// Of the plan's search. Waits.
Understanding *understand(Source *source);

// As it was typed.
Text word_text(const Understanding *understanding, const Word *word);

// The token itself, or the words that it is taken for.
Texts token_readings(const Understanding *understanding, size_t position);
