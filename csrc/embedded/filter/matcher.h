// A filter, readied to be applied a chunk at a time: each constraint has found its column or index.
#pragma once

#include "embedded/read/reader.h"

typedef enum {
  MATCH_AND,
  MATCH_OR,
  MATCH_NOT,
  MATCH_ANY_VARIANT,
  MATCH_ROWS,      // `rows`
  MATCH_POSTINGS,  // `postings`
  MATCH_COLUMN,    // a cell of `column` passes `test`
  MATCH_REFERENCE, // a cell of `column` meets the child
  MATCH_PRICED,
  MATCH_OFFER,    // within `amounts`
  MATCH_DISCOUNT, // likewise
  // One constraint that varies. The first child asks what all of a row's variants have, and the second, which is of one
  // of the five kinds above, what only some have.
  MATCH_VARYING,
} MatcherKind;

typedef struct Matcher {
  MatcherKind kind;
  size_t cost; // roughly, for a chunk; `and` and `or` try their cheapest child first
  bool varies; // it has a MATCH_VARYING in it
  VECTOR(struct Matcher *) children;

  const Column *column;
  const Test *test;
  Interval amounts;
  RowSet rows;
  Texts *postings;           // by segment
  ReferenceSegment *segment; // their union,
  uint32_t next_segment;     // of the segment before this one
  bool on_targets;           // under MATCH_REFERENCE: `column` is the reference's own
} Matcher;

Matcher *matcher_new(Reader *reader, const Filter *filter);

// The rows of `among`, or of the whole type, that match, with the variants that do.
RowSet matcher_run(Reader *reader, Matcher *matcher, const RowSet *among);
