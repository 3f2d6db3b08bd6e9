// The words that a query's type has: in its own fields, in the query's language and in none, and in the names that its
// references lend it.
#pragma once

#include "analysis/glossary.h"
#include "query/source.h"

// The fields of one type in one locale, or in none.
typedef struct {
  Text locale; // as its terms have it, so marked if they are of what is unpublished
  Language *language;
  bool has_codes;
  const Field *reference; // that lends them; NULL for the type's own
  const Glossary *glossary;
  const struct Tree *tree; // if the lender is one
} Shelf;

typedef VECTOR(Shelf) Shelves;

typedef struct {
  Source *source;
  Analyser analyser;
  VECTOR(const Grammar *) grammars; // of the shelves, each once
  Shelves shelves;
  Shelves group_shelves; // the names of the groups of facets, which lend nothing
  bool is_hopeful;       // it asks nothing, and takes each term for known
} Vocabulary;

Vocabulary *vocabulary_open(Source *source);

// Whether some of it is in fields that vary.
bool vocabulary_varies(const Vocabulary *vocabulary);

bool vocabulary_is_small(const Vocabulary *vocabulary, Text token);

// Whether a synonym or a rule for that language holds. An empty one is for all.
bool search_speaks(const Plan *plan, Text language);

TermQuery *term_query_new(Arena *arena, TermQueryKind kind);

// The variants for which the term query holds.
const Filter *filter_term_query(Source *source, TermQuery *query, bool varies);

// How far a way of matching a token is to be trusted.
enum {
  FULL_SHARE = 8,
  PARTED_SHARE = 7, // "head set" for "headset"
  SYNONYM_SHARE = 7,
  TAIL_SHARE = 7,     // a compound that ends with it is such a thing
  FRONT_SHARE = 2,    // one that begins with it only has to do with it
  START_SHARE = 6,    // a word that it begins, while it is being typed
  UNLIKELY_SHARE = 4, // a typo in the first letter, which people seldom make
  CODE_START_SHARE = 3,
  CODE_PART_SHARE = 2,
};

// Where a leaf goes, and what it counts for.
typedef struct {
  TermQuery *any;
  int share;
  bool if_known;    // it is left out unless some entity has it
  bool is_unlikely; // as in a TermQuery
} Wanted;

// Adds a leaf for a term of one shelf, or for all that it begins. Returns whether it did.
bool vocabulary_add(Vocabulary *vocabulary, const Shelf *shelf, Wanted wanted, TermQueryKind kind, Text term);

// Adds the leaves of all shelves for every form of a word and its compounds, or for the words that it begins.
void vocabulary_add_word(Vocabulary *vocabulary, Wanted wanted, Text word);
void vocabulary_add_start(Vocabulary *vocabulary, Wanted wanted, Text start);

// The words that are the fewest edits from a token, if that is few enough. Sorted.
Texts vocabulary_nearest(Vocabulary *vocabulary, Text token);

// The starts of words that are an edit from a token. Sorted, and none begins another.
Texts vocabulary_near_starts(Vocabulary *vocabulary, Text token);
