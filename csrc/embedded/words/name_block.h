// The words of names, for suggestions. Those of one segment that begin with the same byte share a value, so that
// counting them among some rows reads a few values, and of those only the rows' parts. It has
//
//   the number of words, and of uses
//   for each 64 rows, where their uses begin, and one more
//   the uses: a word's position times 64, plus the row among its 64
//   for each word, a hash of it without its spelling
//   for each word, where its text begins, and one more
//   the texts of the words' terms, in order
//
// in 32 bits each, but for the texts.
#pragma once

#include "embedded/words/posting_list.h"

typedef struct {
  uint32_t segment, count;
  const Stored32 *first_use, *uses, *hashes, *first_byte;
  const char *texts;
  const uint16_t *totals; // the uses of each word, which are counted when it is parsed
} NameBlock;

NameBlock name_block_parse(Arena *arena, uint32_t segment, Text value);

static inline Text name_block_text(const NameBlock *block, size_t word) {
  uint32_t first = block->first_byte[word].value;
  return (Text){block->texts + first, block->first_byte[word + 1].value - first};
}

ListedTerms name_block_decode(Arena *arena, uint32_t segment, Text value);
Text name_block_encode(Arena *arena, const ListedTerms *words);
