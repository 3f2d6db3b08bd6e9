// A search as the back ends get it: its text has been understood (search/understand.h), and only terms are left.
#pragma once

#include "base/numbers.h"
#include "model/schema.h"

typedef enum {
  QUERY_ANY,   // one of the children holds; it weighs as much as the heaviest
  QUERY_ALL,   // they all hold; it weighs as much as the lightest
  QUERY_TERM,  // the entity has `term` (analysis/terms.h)
  QUERY_START, // it has a term that begins with `term`; it weighs as much as the heaviest
  QUERY_LENT,  // it has a `reference` to one of `keys`; without a reference, its own key is one
} TermQueryKind;

typedef struct TermQuery TermQuery;
typedef VECTOR(TermQuery *) TermQueries;

// A term query holds for a variant, and has a weight for the whole entity: a term counts if any variant has it.
struct TermQuery {
  TermQueryKind kind;
  TermQueries children;
  Text term;
  const Field *reference;
  bool lends_start;       // `term` is the start of what is lent
  Numbers keys;           // a set
  const Field *publisher; // if it is set, a reference of an unpublished variant does not count
  int share;              // a term's weight is multiplied by this, and it is the weight of what is lent
  bool is_unlikely;       // few entities will have it, if any; a back end may ask about many such at once
  void *memo;             // the back end's
};

static inline bool term_query_is_leaf(const TermQuery *query) {
  return query->kind != QUERY_ANY && query->kind != QUERY_ALL;
}

typedef struct {
  TermQuery *query;
  int worth; // below 0, it counts against the entity
} Signal;

typedef VECTOR(Signal) Signals;

enum { MAX_SEARCH_BYTES = 1000, MAX_SEARCH_WORDS = 32 };

// An entity has as many words as its best variant.
typedef struct Search {
  TermQueries words;
  bool varies;           // a term query may tell two variants apart
  bool is_kind;          // its one word is the kind that a text names; for `explain`
  struct Source *source; // that it was understood with, and whose memory the memos are in
  void *memo;            // the back end's
} Search;
