// Finds the listings that a term query stands for. What has been verified and parsed is kept while its commit is
// current.
#pragma once

#include "embedded/read/reader.h"
#include "embedded/words/listing.h"

static inline size_t listing_span_count(const Reader *reader) {
  return (reader->type->state.rows + LISTING_ROWS - 1) / LISTING_ROWS;
}

typedef struct {
  const Listing *items; // by span
  size_t count;
  const uint32_t *first; // of each span, and one more; NULL if there are none
} Listings;

typedef struct {
  const Listing *items;
  size_t count;
} ListingRun;

static inline ListingRun listings_in_span(const Listings *all, uint32_t span) {
  return all->count ? (ListingRun){all->items + all->first[span], all->first[span + 1] - all->first[span]}
                    : (ListingRun){0};
}

// Of a QUERY_TERM or a QUERY_START.
const Listings *term_query_listings(Reader *reader, TermQuery *leaf);

// Of a QUERY_LENT.
const RowSet *term_query_rows(Reader *reader, TermQuery *leaf);

// Some rows of one span, numbered from 0.
typedef struct {
  uint32_t span, count;
  uint64_t words[LISTING_WORDS];
  uint32_t before[LISTING_WORDS]; // how many rows lie before each word
} SpanRows;

void span_rows_number(SpanRows *rows);

INLINE uint32_t span_rows_position(const SpanRows *rows, size_t row) {
  return rows->before[row / 64] + bits_in(rows->words[row / 64] & bits_below(row));
}

// The blocks of a set that lie in a span.
RowSet blocks_in_span(const RowSet *set, uint32_t span);

// Those of query/source.h.
bool words_know(Source *source, TermQuery *leaf);
Texts words_near(Source *source, Text locale, const Typo *typo);
const struct Glossary *words_glossary(Source *source, const Schema *schema);
uint32_t words_analysis(Source *source);
