// The rows that refer to each entity, in segments of a few chunks: the inverse of COLUMN_TARGET.
#pragma once

#include "embedded/index/bits.h"
#include "embedded/index/lane.h"
#include "embedded/store/layout.h"

enum {
  REFERENCE_SEGMENT_CHUNKS = 8,
  REFERENCE_SEGMENT_ROWS = REFERENCE_SEGMENT_CHUNKS * CHUNK_ROWS,
  REFERENCE_SEGMENT_WORDS = REFERENCE_SEGMENT_ROWS / 64
};

typedef union {
  Mask chunks[REFERENCE_SEGMENT_CHUNKS];
  uint64_t words[REFERENCE_SEGMENT_WORDS];
} ReferenceSegment;

static inline void key_of_postings(Key *key, uint32_t type, uint16_t reference) {
  key_start(key, type, KEY_POSTING);
  key_add_number(key, reference, 2);
}

// All but the number of the segment.
static inline void key_of_posting(Key *key, uint32_t type, uint16_t reference, int32_t target) {
  key_of_postings(key, type, reference);
  key_add_number(key, (uint32_t)target, 4);
}

// Adds the rows of a stored posting.
void posting_add_to(Text posting, ReferenceSegment *segment);

// How many of its rows are in the segment.
uint32_t posting_count_in(Text posting, const ReferenceSegment *segment);

// A row that gains or loses a reference.
typedef struct {
  int32_t target;
  uint16_t reference;
  uint16_t row; // within the segment
} PostingFlip;

typedef VECTOR(PostingFlip) PostingFlips;

// Two equal flips cancel out.
void postings_apply(Table *table, Arena *scratch, uint32_t type, uint32_t segment, const PostingFlips *flips);
