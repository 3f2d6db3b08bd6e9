// The rows that refer to each entity, in spans of a few chunks: the inverse of COLUMN_TARGET.
#pragma once

#include "embedded/index/bits.h"
#include "embedded/index/lane.h"
#include "embedded/store/layout.h"

enum { SPAN_CHUNKS = 8, SPAN_ROWS = SPAN_CHUNKS * CHUNK_ROWS, SPAN_WORDS = SPAN_ROWS / 64 };

typedef union {
  Mask chunks[SPAN_CHUNKS];
  uint64_t words[SPAN_WORDS];
} Span;

static inline void key_of_postings(Key *key, uint32_t type, uint16_t reference) {
  key_start(key, type, KEY_POSTING);
  key_add_number(key, reference, 2);
}

// All but the number of the span.
static inline void key_of_posting(Key *key, uint32_t type, uint16_t reference, int32_t target) {
  key_of_postings(key, type, reference);
  key_add_number(key, (uint32_t)target, 4);
}

// Adds the rows of a stored posting.
void posting_add_to(Text posting, Span *span);

// How many of its rows are in the span.
uint32_t posting_count_in(Text posting, const Span *span);

// A row that gains or loses a reference.
typedef struct {
  int32_t target;
  uint16_t reference;
  uint16_t row; // within the span
} PostingFlip;

typedef VECTOR(PostingFlip) PostingFlips;

// Two equal flips cancel out.
void postings_apply(Table *table, Arena *scratch, uint32_t type, uint32_t span, const PostingFlips *flips);
