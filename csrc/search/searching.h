// A query's search: how many of the words an entity needs, and what the response says of it.
#pragma once

#include "search/understand.h"

typedef struct Searching {
  Understanding *understanding;
  size_t least; // words that an entity needs; 0 if none can match
  const Filter *filter;
} Searching;

// Relaxes it until enough entities pass both it and the `others`. Waits.
const Searching *searching_resolve(Source *source, const Filter *others);

// The member `search`.
void searching_write(const Searching *searching, Output *out, Scope *result, int64_t total);

// The entities of a scope for which the clue holds.
Scope *scope_with_clue(const Understanding *understanding, Scope *scope, Clue *clue);
