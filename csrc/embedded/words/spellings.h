// The words that a typo can stand for. Those of one length and first byte share a value, which has their signatures
// (analysis/typos.h) and then the words. So a typo is compared with a few arrays of numbers, and with few words.
#pragma once

#include "analysis/typos.h"
#include "embedded/words/posting_list.h"

enum { SPELLINGS_KIND = 'v' };

// A TERM_WORD that has come into the type or gone from it. It is no number.
typedef struct {
  Text term;
  bool is_gone;
} WordChange;

typedef VECTOR(WordChange) WordChanges; // by term

void spellings_apply(Table *table, Arena *scratch, uint32_t type, const WordChanges *changes);

// The words of one value.
typedef struct {
  size_t count, size;
  const char *signatures, *words;
} Spellings;

typedef VECTOR(Spellings) SpellingsList;

Spellings spellings_parse(Text key, Text value);

static inline Text spellings_word(const Spellings *spellings, size_t position) {
  return (Text){spellings->words + position * spellings->size, spellings->size};
}

// All the words of so many letters.
SpellingsList spellings_read(Table *table, Arena *arena, uint32_t type, Text locale, int letters);

// Adds those whose signatures are close to the typo's.
void spellings_near(const Spellings *spellings, Arena *arena, const Typo *typo, Texts *words);
