// Sets of small numbers, as bits in words.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

static inline size_t words_for(size_t bits) {
  return (bits + 63) / 64;
}

static inline bool bit_get(const uint64_t *words, size_t bit) {
  return words[bit / 64] >> (bit % 64) & 1;
}

static inline void bit_set(uint64_t *words, size_t bit) {
  words[bit / 64] |= (uint64_t)1 << (bit % 64);
}

static inline void bit_clear(uint64_t *words, size_t bit) {
  words[bit / 64] &= ~((uint64_t)1 << (bit % 64));
}

static inline uint32_t bits_in(uint64_t word) {
  return (uint32_t)__builtin_popcountll(word);
}

// The bits under `bit % 64`.
static inline uint64_t bits_below(size_t bit) {
  return ((uint64_t)1 << (bit % 64)) - 1;
}

// Visits the set bits in order. The body may change the word that it is in; `break` skips only the rest of that word.
#define EACH_BIT(bit, words, count)                                                                                    \
  for (size_t bit##_word = 0; bit##_word < (count); bit##_word++)                                                      \
    for (uint64_t bit##_rest = (words)[bit##_word], bit;                                                               \
         bit##_rest && ((bit) = bit##_word * 64 + (size_t)__builtin_ctzll(bit##_rest), true);                          \
         bit##_rest &= bit##_rest - 1)
