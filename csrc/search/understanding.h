// What a typed text has been taken to mean; see understand.h.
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

// As it was typed.
static inline Text word_text(const Understanding *understanding, const Word *word) {
  const Token *first = &understanding->tokens.items[word->first], *last = &understanding->tokens.items[word->end - 1];
  return (Text){understanding->text.data + first->from, last->to - first->from};
}

// The token itself, or the words that it is taken for.
static inline Texts token_readings(const Understanding *understanding, size_t position) {
  Texts mends = understanding->senses[position].mends;
  return mends.count ? mends : (Texts){&understanding->tokens.items[position].text, 1, 1};
}
