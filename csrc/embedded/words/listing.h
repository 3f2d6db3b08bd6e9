// The search index of a file. Under KEY_TERM it has
//
//   term, 0, span     a listing: the rows of one span that have the term (analysis/terms.h)
//   'n', locale, ':', byte, 0, span     in place of listings, the words of names that begin so; see name_block.h
//   'h:', byte, 0, span     the listings of pairs and titles; see packed_listings.h
//   stem, 0, word     nothing. A stem has no listings: it stands for those of its words
//   'v', locale, ':', letters, bytes, first byte     the words of that shape; see spellings.h
//   '#'               the index's state
//
// A listing is two counts, its rows, a weight for each, and then the rows that only some variants have it in. The rows
// are a list of 16 bits each, or where that would be longer, a bit for each row of the span.
#pragma once

#include "analysis/terms.h"
#include "embedded/index/bits.h"
#include "embedded/store/layout.h"

enum {
  LISTING_CHUNKS = 16,
  LISTING_ROWS = LISTING_CHUNKS * CHUNK_ROWS,
  LISTING_WORDS = LISTING_ROWS / 64,
  MAX_SPARSE_ROWS = LISTING_ROWS / 16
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
  uint32_t span, count, holder_count;
  union {
    const ListedRow *rows; // up to MAX_SPARSE_ROWS
    const ListedWord *words;
  };
  const uint8_t *weights;
  const ListedVariants *holders; // by row and word
} Listing;

static inline bool listing_is_dense(const Listing *listing) {
  return listing->count > MAX_SPARSE_ROWS;
}

Listing listing_parse(uint32_t span, Text value);

// Sets the bits of its rows.
void listing_mark(const Listing *listing, uint64_t *restrict rows);

typedef struct {
  uint16_t row;
  uint8_t weight;
  bool is_removed; // in an edit
} Occurrence;

typedef struct {
  VECTOR(Occurrence) rows; // by row
  VECTOR(ListedVariants) holders;
} Occurrences;

Occurrences listing_decode(Arena *arena, const Listing *listing);
void listing_encode(Buffer *out, const Occurrences *found);

// Encodes the rows of those that have no holders, each with its heaviest weight. Empty if there are none.
Text listings_unite(Arena *arena, const Listing *listings, size_t count);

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
void key_of_listing(Key *key, uint32_t type, Text term, uint32_t span);
void key_of_form(Key *key, uint32_t type, Text stem, Text word);

// Takes the 0 and the span from the end of a listing's key, or of its suffix.
uint32_t take_span(Text *key);

typedef struct WordsState {
  uint32_t analysis; // 0 if nothing was indexed yet
  uint64_t stamp;    // the commit that last changed a searchable text
} WordsState;

WordsState words_state_read(Table *table, uint32_t type);
void words_state_write(Table *table, Arena *scratch, uint32_t type, WordsState state);

// Whether another version of the analysis made its terms.
bool words_are_outdated(Table *table, uint32_t type);
