// A search's term queries (query/term_query.h), as clauses and as the parameters of a script.
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "query/term_query.h"

// Holds if each leaf that is needed holds on some variant.
void write_term_query_clause(Buffer *out, TermQuery *query);

typedef struct {
  size_t clauses;
  bool is_loose; // it also holds for some documents that lack the words, so the script must be asked
} WordsClause;

// The same for `least` of the words. Where that would take more than `most_clauses`, it takes a few for each word.
WordsClause write_words_clause(Buffer *out, const Search *search, size_t least, size_t most_clauses);

// Whether that clause may hold although no one variant has so many.
bool words_may_be_scattered(const Search *search, size_t least);

// The marks of the documents whose variants the term queries may tell apart.
void add_term_query_marks(Arena *arena, Map *marks, const TermQueries *queries);

// The members `words` and `signals`.
void write_words_parameter(Buffer *out, const Search *search);
void write_signals_parameter(Buffer *out, const Signals *signals);
