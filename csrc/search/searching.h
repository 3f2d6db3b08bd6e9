// Which entities a search matches, now that its text is understood: how many of the words they need, and of what kind
// they must be.
#pragma once

#include "search/understand.h"

typedef struct Searching {
  Understanding *understanding;
  Search *words; // as the understanding's, but that a pinned entity has them all
  size_t least;  // of those that an entity needs; 0 if the text has none that can match
  bool keeps_to_kind;
  const Filter *filter;
  const Filter *as_words; // the same under AS_WORDS; NULL if that makes no difference
} Searching;

// Relaxes it until enough entities pass both it and the `others`. Waits.
const Searching *searching_resolve(Source *source, const Filter *others);

// The query's orderings, with what the search adds to them.
Orderings searching_order(const Searching *searching, const Orderings *order);
