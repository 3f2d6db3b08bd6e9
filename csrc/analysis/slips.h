// How far a typed word is from a real one. A slip adds, drops or changes a letter, or swaps two neighbours.
#pragma once

#include "analysis/tokens.h"

typedef struct {
  int32_t letters[MAX_TOKEN_BYTES];
  int length;
  int allowed; // slips: one from four letters, two from seven
  uint32_t signature;
} Typo;

Typo typo_of(Text token);

// A bit for each letter that the word has. A slip sets one at most, and clears one at most.
uint32_t letter_signature(Text word);

static inline bool typo_may_be(const Typo *typo, uint32_t signature) {
  return __builtin_popcount(typo->signature & ~signature) <= typo->allowed &&
         __builtin_popcount(signature & ~typo->signature) <= typo->allowed;
}

// More than `allowed` stands for any such number.
int typo_slips(const Typo *typo, Text word);
