// A document's search terms (analysis/terms.h). Clauses find them in three keyword fields, and
// lua/vitrine/cluster/painless/search.lua reads their weights from the binary field `weights`:
//
//   weights:  terms (4 bytes)  where each entry begins (4 each)  entries, by term
//   entry:    bytes of the term (2)  term  weight (1)  words of variants (1), or 0 if all have it  those words (8 each)
#pragma once

#include "analysis/terms.h"
#include "base/buffer.h"

// Words and the words of names are aggregated, so each has a field with doc values.
const char *field_of_term(Text term);

bool is_word_field(Text field);

// In `marks`: the document's variants differ in terms of that kind.
Text term_difference_mark(Text term);

// Returns the marks that the document needs.
Texts write_word_fields(Buffer *out, const Entity *entity);
