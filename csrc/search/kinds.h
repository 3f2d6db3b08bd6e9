// A reference that is searchable as a "kind" says what an entity is. A text *names a kind* if its head
// (analysis/heads.h) is the head of such a name. An entity is of that kind by its reference, or by the head of its own
// name. In a tree the kind goes down to all nodes below, except one that has the word and another head, such as
// Snowboard Boots under Snowboards.
#pragma once

#include "search/understanding.h"

typedef struct {
  TermQuery *own;  // the entity's name has the text's head as its own
  TermQuery *kind; // that, or its kind has; NULL if the text names none
} Head;

// A head that is still being typed may become another, and so counts for nothing.
Head head_find(const Understanding *understanding);

// Whether two variants of one entity may be of different kinds.
bool kinds_vary(const SearchRequest *request);
