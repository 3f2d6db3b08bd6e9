// What a typed text has been taken to mean; see understand.h.
#pragma once

#include "search/vocabulary.h"

enum { MAX_SEARCH_TOKENS = 64 };

typedef enum {
  NEEDED,
  SMALL,     // it only adds to the score
  UNWANTED,  // it follows "without", and takes from the score
  CONDITION, // it is a part of one
} Demand;

typedef struct {
  Demand demand;
  TermQuery *query;    // QUERY_ANY
  TermQueries alone;   // those of its children that do not lean on the text's last token
  Texts mends;         // the words that it is taken for, if it is a typo
  Texts mended_starts; // and the starts of words, if it is still being typed
  bool is_unknown;     // nothing has it as it was typed
} Sense;

typedef struct {
  size_t first, end; // its tokens
  bool is_ignored;   // nothing has it
  TermQuery *query;  // NULL unless an entity needs it
} Word;

typedef enum { PRICE_LIMIT, HAS_FACET, LACKS_FACET } ConditionKind;

// Words that stand for a filter.
typedef struct {
  ConditionKind kind;
  size_t first, value, end; // its tokens; `value` begins the last amount, or the facet's name
  Text text;                // as it was typed
  Interval amounts;
  const Field *reference;
  Numbers keys;
  bool is_usual;     // a size or a colour
  TermQuery *phrase; // holds where a name has its words side by side
} Condition;

typedef VECTOR(Condition) Conditions;

// What the schema's rules for the text come to.
typedef struct {
  VECTOR(const SearchRule *) rules;
  Numbers pinned; // in their order
  Numbers hidden; // a set
} Ruling;

typedef struct Understanding {
  Vocabulary *vocabulary;
  Text text; // the part that counts
  Tokens tokens;
  Sense *senses; // of each token
  VECTOR(Word) words;
  bool is_code; // the whole text is a whole code

  Search search; // without the ignored words
  size_t needed; // words, with those that are ignored
  Signals signals;
  Conditions conditions;
  TermQuery *kind; // holds for the entities of the kind that its head may name; NULL if there is none
  Ruling ruling;
  struct Understanding *as_words; // the same text without conditions; itself if it has none
} Understanding;

static inline Arena *understanding_arena(const Understanding *understanding) {
  return understanding->vocabulary->source->arena;
}

static inline const SearchRequest *understanding_request(const Understanding *understanding) {
  return understanding->vocabulary->source->plan->search;
}

// Whether the tokens up to `end` may go on.
static inline bool is_being_typed(const Understanding *understanding, size_t end) {
  return understanding_request(understanding)->prefix && end == understanding->tokens.count;
}

// As they were typed.
static inline Text typed_text(const Understanding *understanding, size_t first, size_t end) {
  const Token *tokens = understanding->tokens.items;
  return (Text){understanding->text.data + tokens[first].from, tokens[end - 1].to - tokens[first].from};
}

// The token itself, or the words that it is taken for.
static inline Texts token_readings(const Understanding *understanding, size_t position) {
  Texts mends = understanding->senses[position].mends;
  return mends.count ? mends : (Texts){&understanding->tokens.items[position].text, 1, 1};
}

// Those that are in no condition.
static inline Tokens plain_tokens(const Understanding *understanding) {
  Tokens plain = {0};
  for (size_t i = 0; i < understanding->tokens.count; i++)
    if (understanding->senses[i].demand != CONDITION)
      *PUSH(understanding_arena(understanding), plain) = understanding->tokens.items[i];
  return plain;
}
