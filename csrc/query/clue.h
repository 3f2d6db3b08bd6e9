// A search as the back ends get it: its text has been understood (search/understand.h), and only terms are left.
#pragma once

#include "base/numbers.h"
#include "model/schema.h"

typedef enum {
  CLUE_ANY,   // one of the children holds; it weighs as much as the heaviest
  CLUE_ALL,   // they all hold; it weighs as much as the lightest
  CLUE_TERM,  // the entity has `term` (analysis/terms.h)
  CLUE_START, // it has a term that begins with `term`; it weighs as much as the heaviest
  CLUE_LENT,  // it has a `reference` to one of `keys`; without a reference, its own key is one
} ClueKind;

typedef struct Clue Clue;
typedef VECTOR(Clue *) Clues;

// A clue holds for a variant, and has a weight for the whole entity: a term counts if any variant has it.
struct Clue {
  ClueKind kind;
  Clues children;
  Text term;
  const Field *reference;
  Numbers keys;           // a set
  const Field *publisher; // if it is set, a reference of an unpublished variant does not count
  int share;              // a term's weight is multiplied by this, and it is the weight of what is lent
  void *memo;             // the back end's
};

static inline bool clue_is_leaf(const Clue *clue) {
  return clue->kind != CLUE_ANY && clue->kind != CLUE_ALL;
}

typedef struct {
  Clue *clue;
  int worth; // below 0, it counts against the entity
} Signal;

typedef VECTOR(Signal) Signals;

enum { MAX_SEARCH_BYTES = 1000, MAX_SEARCH_WORDS = 32 };

// An entity has as many words as its best variant.
typedef struct Search {
  Clues words;
  bool varies;           // a clue may tell two variants apart
  struct Source *source; // that it was understood with, and whose memory the memos are in
  void *memo;            // the back end's
} Search;
