// Which real words a typed one may stand for.
#pragma once

#include "analysis/tokens.h"
#include "base/edit_distance.h"

typedef struct {
  Letters letters;
  int allowed; // edits: one from four letters, two from seven
  uint32_t signature;
  Text token;
  bool is_start; // of a word that is still being typed
} Typo;

Typo typo_of(Text token);

// It may have one edit, and not in its first letter, as it would else be near a good part of all words.
Typo typo_of_start(Text token);

// A bit for each letter that the word has. An edit sets one at most, and clears one at most.
uint32_t letter_signature(Text word);

static inline bool typo_may_be(const Typo *typo, uint32_t signature) {
  return __builtin_popcount(typo->signature & ~signature) <= typo->allowed &&
         (typo->is_start || __builtin_popcount(signature & ~typo->signature) <= typo->allowed);
}

// More than `allowed` stands for any such number.
int typo_edits(const Typo *typo, Text word);

// The shortest start of the word that a typo_of_start may stand for. Empty if there is none.
Text typo_start_in(const Typo *typo, Text word);
