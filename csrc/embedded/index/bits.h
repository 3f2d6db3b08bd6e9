// Sets of the rows of one chunk, as plain bit masks. Debian's build of CRoaring is too slow for inner loops, so it
// holds only users' sets of keys.
#pragma once

#include "base/bits.h"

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

// Whether its rows lie so far apart that each is best looked up by itself, and not their whole stretch read through.
static inline bool mask_is_sparse(const Mask *mask) {
  enum { ROWS_PASSED_FOR_ONE = 8 };
  size_t count = mask_count(mask);
  return !count || count * ROWS_PASSED_FOR_ONE < mask_last(mask) - mask_first(mask);
}

static inline void mask_keep(Mask *restrict mask, const Mask *restrict other) {
  EACH_WORD(i) mask->words[i] &= other->words[i];
}

// Both ends belong to it.
static inline void mask_keep_between(Mask *mask, size_t first, size_t last) {
  EACH_WORD(i) mask->words[i] &= -(uint64_t)(i >= first / 64 && i <= last / 64);
  mask->words[first / 64] &= ~bits_below(first);
  mask->words[last / 64] &= bits_below(last) << 1 | 1;
}

static inline void mask_add(Mask *restrict mask, const Mask *restrict other) {
  EACH_WORD(i) mask->words[i] |= other->words[i];
}

static inline void mask_remove(Mask *restrict mask, const Mask *restrict other) {
  EACH_WORD(i) mask->words[i] &= ~other->words[i];
}

#define EACH_ROW(row, mask) EACH_BIT(row, (mask)->words, CHUNK_WORDS)
