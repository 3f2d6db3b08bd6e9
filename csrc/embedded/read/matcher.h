// A filter, readied to be applied a chunk at a time: each constraint has found its column or index.
#pragma once

#include "embedded/index/postings.h"
#include "embedded/read/reader.h"
#include "embedded/read/row_set.h"

typedef enum {
  MATCH_AND,
  MATCH_OR,
  MATCH_NOT,
  MATCH_ROWS,      // `rows`
  MATCH_POSTINGS,  // `postings`
  MATCH_COLUMN,    // a cell of `column` passes `test`
  MATCH_REFERENCE, // a cell of `column` meets the child
  MATCH_PRICED,
  MATCH_OFFER, // within `amounts`
} MatcherKind;

typedef struct Matcher {
  MatcherKind kind;
  size_t cost; // roughly, for a chunk; `and` and `or` try their cheapest child first
  VECTOR(struct Matcher *) children;
  const Column *column;
  const Test *test;
  Interval amounts;
  RowSet rows;
  size_t next_block;
  Texts *postings;  // by span
  Span *span;       // their union,
  uint32_t spanned; // of the span before this one
  bool on_targets;  // under MATCH_REFERENCE: `column` is the reference's own
} Matcher;

Matcher *matcher_new(Reader *reader, const Filter *filter);

// The rows of `among`, or of the whole type, that match.
RowSet matcher_run(Reader *reader, Matcher *matcher, const RowSet *among);
