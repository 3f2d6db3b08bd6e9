// Finds the posting lists that a term query stands for. What has been verified and parsed is kept while its commit is
// current.
#pragma once

#include "embedded/read/reader.h"
#include "embedded/words/posting_list.h"

static inline size_t posting_list_segment_count(const Reader *reader) {
  return (reader->type->state.rows + SEGMENT_ROWS - 1) / SEGMENT_ROWS;
}

typedef struct {
  const PostingList *items; // by segment
  size_t count;
  const uint32_t *first; // of each segment, and one more; NULL if there are none
} PostingLists;

typedef struct {
  const PostingList *items;
  size_t count;
} PostingListRun;

static inline PostingListRun posting_lists_in_segment(const PostingLists *all, uint32_t segment) {
  return all->count ? (PostingListRun){all->items + all->first[segment], all->first[segment + 1] - all->first[segment]}
                    : (PostingListRun){0};
}

// Of a QUERY_TERM or a QUERY_START.
const PostingLists *term_query_posting_lists(Reader *reader, TermQuery *leaf);

// Of a QUERY_LENT.
const RowSet *term_query_rows(Reader *reader, TermQuery *leaf);

// Some rows of one segment, numbered from 0.
typedef struct {
  uint32_t segment, count;
  uint64_t words[SEGMENT_WORDS];
  uint32_t before[SEGMENT_WORDS]; // how many rows lie before each word
} SegmentRows;

void segment_rows_number(SegmentRows *rows);

INLINE uint32_t segment_rows_position(const SegmentRows *rows, size_t row) {
  return rows->before[row / 64] + bits_in(rows->words[row / 64] & bits_below(row));
}

// The blocks of a set that lie in a segment.
RowSet blocks_in_segment(const RowSet *set, uint32_t segment);

// Those of query/source.h.
bool words_know(Source *source, TermQuery *leaf);
Texts words_near(Source *source, Text locale, const Typo *typo);
const struct Glossary *words_glossary(Source *source, const Schema *schema);
uint32_t words_analysis(Source *source);
