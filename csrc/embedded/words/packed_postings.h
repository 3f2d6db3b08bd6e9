// Most terms are pairs and titles that one row has, and that are only ever looked up whole. They are known by their
// hashes, and the posting lists of one segment whose hashes begin with the same byte share a value: how many there are
// (4 bytes), the hashes in order (8 each), where each posting list ends (4 each), and the posting lists.
#pragma once

#include "embedded/words/posting_list.h"

enum { PACKED_KIND = 'h' };

static inline bool term_is_packed(Text term) {
  return term_kind(term) == TERM_PAIR || term_kind(term) == TERM_TITLE;
}

// What stands for the term: "h:" and the hash.
Text packed_term(Arena *arena, Text term);

// The posting list of a hash in a value. Its `data` is NULL if there is none.
Text packed_find(Text value, Text hash);

ListedTerms packed_decode(Arena *arena, uint32_t segment, Text value);
Text packed_encode(Arena *arena, const ListedTerms *terms);
