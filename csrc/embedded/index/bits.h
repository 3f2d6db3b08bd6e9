// Sets of small numbers, as bits in words.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

// Rows are indexed and searched in chunks, so a write touches few pages and a search stays in the first-level cache.
enum { CHUNK_ROWS = 1024, CHUNK_WORDS = CHUNK_ROWS / 64 };

// Some rows of one chunk.
typedef struct {
  uint64_t words[CHUNK_WORDS];
} Mask;

#define EACH_WORD(i) _Pragma("GCC unroll 16") for (size_t i = 0; (i) < CHUNK_WORDS; (i)++)

static inline bool mask_is_empty(const Mask *mask) {
  uint64_t any = 0;
  EACH_WORD(i) any |= mask->words[i];
  return !any;
}

static inline bool mask_covers(const Mask *mask, const Mask *part) {
  uint64_t outside = 0;
  EACH_WORD(i) outside |= part->words[i] & ~mask->words[i];
  return !outside;
}

static inline uint32_t mask_count(const Mask *mask) {
  uint32_t count = 0;
  EACH_WORD(i) count += bits_in(mask->words[i]);
  return count;
}

// These two are of a mask that is not empty.
static inline size_t mask_first(const Mask *mask) {
  size_t i = 0;
  while (!mask->words[i]) i++;
  return i * 64 + (size_t)__builtin_ctzll(mask->words[i]);
}

static inline size_t mask_last(const Mask *mask) {
  size_t i = CHUNK_WORDS - 1;
  while (!mask->words[i]) i--;
  return i * 64 + 63 - (size_t)__builtin_clzll(mask->words[i]);
}

static inline void mask_keep(Mask *restrict mask, const Mask *restrict other) {
  EACH_WORD(i) mask->words[i] &= other->words[i];
}

static inline void mask_add(Mask *restrict mask, const Mask *restrict other) {
  EACH_WORD(i) mask->words[i] |= other->words[i];
}

static inline void mask_remove(Mask *restrict mask, const Mask *restrict other) {
  EACH_WORD(i) mask->words[i] &= ~other->words[i];
}

// Visits the set bits in order. The body may change the word that it is in; `break` skips only the rest of that word.
#define EACH_BIT(bit, words, count)                                                                                    \
  for (size_t bit##_word = 0; bit##_word < (count); bit##_word++)                                                      \
    for (uint64_t bit##_rest = (words)[bit##_word], bit;                                                               \
         bit##_rest && ((bit) = bit##_word * 64 + (size_t)__builtin_ctzll(bit##_rest), true);                          \
         bit##_rest &= bit##_rest - 1)

#define EACH_ROW(row, mask) EACH_BIT(row, (mask)->words, CHUNK_WORDS)
