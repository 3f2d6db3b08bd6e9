// The search index of a file. Under KEY_TERM it has
//
//   term, 0, segment     a posting list: the rows of one segment that have the term (analysis/terms.h)
//   'n', locale, ':', byte, 0, segment     in place of posting lists, the words of names that begin so; see
//   name_block.h 'h:', byte, 0, segment     the posting lists of pairs and titles; see packed_postings.h stem, 0, word
//   nothing. A stem has no posting lists: it stands for those of its words 'v', locale, ':', letters, bytes, first byte
//   the words of that shape; see spellings.h
//   '#'               the index's state
//
// A posting list is two counts, its rows, a weight for each, and then the rows that only some variants have it in. The
// rows are a list of 16 bits each, or where that would be longer, a bit for each row of the segment.
#pragma once

#include "analysis/terms.h"
#include "embedded/index/bits.h"
#include "embedded/store/layout.h"

enum {
  SEGMENT_CHUNKS = 16,
  SEGMENT_ROWS = SEGMENT_CHUNKS * CHUNK_ROWS,
  SEGMENT_WORDS = SEGMENT_ROWS / 64,
  MAX_SPARSE_ROWS = SEGMENT_ROWS / 16
};

typedef struct __attribute__((packed)) {
  uint16_t row, word;
  uint64_t variants;
} ListedVariants;

typedef struct __attribute__((packed, may_alias)) {
  uint16_t row;
} ListedRow;

typedef struct __attribute__((packed, may_alias)) {
  uint64_t bits;
} ListedWord;

typedef struct {
  uint32_t segment, count, holder_count;
  union {
    const ListedRow *rows; // up to MAX_SPARSE_ROWS
    const ListedWord *words;
  };
  const uint8_t *weights;
  const ListedVariants *holders; // by row and word
} PostingList;

static inline bool posting_list_is_dense(const PostingList *posting_list) {
  return posting_list->count > MAX_SPARSE_ROWS;
}

PostingList posting_list_parse(uint32_t segment, Text value);

// Sets the bits of its rows.
void posting_list_mark(const PostingList *posting_list, uint64_t *restrict rows);

typedef struct {
  uint16_t row;
  uint8_t weight;
  bool is_removed; // in an edit
} Occurrence;

typedef struct {
  VECTOR(Occurrence) rows; // by row
  VECTOR(ListedVariants) holders;
} Occurrences;

Occurrences posting_list_decode(Arena *arena, const PostingList *posting_list);
void posting_list_encode(Buffer *out, const Occurrences *found);

// Encodes the rows of those that have no holders, each with its heaviest weight. Empty if there are none.
Text posting_lists_unite(Arena *arena, const PostingList *posting_lists, size_t count);

// Some terms share a value, a block, with all others whose texts begin with the same byte.
typedef struct {
  Text text;
  Occurrences found;
} ListedTerm;

typedef VECTOR(ListedTerm) ListedTerms; // by text

// What the block's key has in place of the term.
static inline Text block_of_term(Text term) {
  return (Text){term.data, term.size - term_text(term).size + 1};
}

typedef struct __attribute__((packed, may_alias)) {
  uint32_t value;
} Stored32;

static inline const Stored32 *take_numbers(Text *rest, size_t count) {
  return (const Stored32 *)take_bytes(rest, count * sizeof(Stored32)).data;
}

static inline void add_number(Buffer *out, size_t number) {
  buffer_add(out, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

// Of all keys that begin with the term, and with `is_whole` of those that go on with a 0.
void key_of_term(Key *key, uint32_t type, Text term, bool is_whole);
void key_of_posting_list(Key *key, uint32_t type, Text term, uint32_t segment);
void key_of_form(Key *key, uint32_t type, Text stem, Text word);

// Takes the 0 and the segment from the end of a posting list's key, or of its suffix.
uint32_t take_segment(Text *key);

typedef struct WordsState {
  uint32_t analysis; // 0 if nothing was indexed yet
  uint64_t stamp;    // the commit that last changed a searchable text
} WordsState;

WordsState words_state_read(Table *table, uint32_t type);
void words_state_write(Table *table, Arena *scratch, uint32_t type, WordsState state);

// Whether another version of the analysis made its terms.
bool words_are_outdated(Table *table, uint32_t type);
