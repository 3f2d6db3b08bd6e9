// What an entity can be found by. Texts are analysed here and nowhere else: the back ends store finished terms.
#pragma once

#include "analysis/dictionary.h"
#include "analysis/language.h"
#include "analysis/tokens.h"
#include "model/entity.h"

// A term is its kind, the locale of its field if that has one, a colon, and a text: "wde-DE:schuhe", "s:shoe".
typedef enum {
  TERM_WORD = 'w',  // a token, or several that only punctuation parts: tshirt
  TERM_STEM = 's',  // of a word
  TERM_PAIR = 'p',  // two neighbours in a name or a detail (term_of_pair)
  TERM_TITLE = 't', // a whole name (term_of_title)
  TERM_LACK = 'l',  // the stem of what it is said not to have: "no laces", "sugar free"
  TERM_HEAD = 'k',  // the stem of a name's head (heads.h), backwards
  TERM_TAIL = 'e',  // the stem of what may be a compound, in a name or a detail (term_of_tail)
  TERM_MEASURE = 'm',
  TERM_CODE = 'c',
  TERM_CODE_PART = 'q', // see codes.h
  TERM_START = 'b',     // the first one or two letters of a word, which too many words share to go through them all
  TERM_NAME = 'n',      // a token of a name, and after a space its spelling, if that has accents or the like
} TermKind;

Text term_new(Arena *arena, TermKind kind, Text locale, Text text);

static inline TermKind term_kind(Text term) {
  return (TermKind)term.data[0];
}

static inline bool term_is_code(Text term) {
  return term_kind(term) == TERM_CODE || term_kind(term) == TERM_CODE_PART;
}

// The same locale, with another kind and text.
Text term_like(Arena *arena, Text term, TermKind kind, Text text);

// What follows the colon, and what stands before it.
Text term_text(Text term);
Text term_locale(Text term);

// The two parts of the text of a TERM_NAME. The spelling is the word itself where there is no other.
Text name_word(Text text);
Text name_spelling(Text text);

// Words are joined and stemmed, so that "head set" meets "headsets". With a number, both stay as they are.
Text term_of_pair(Arena *arena, Language *language, Text locale, const Token *first);
Text term_of_title(Arena *arena, Text locale, Tokens tokens);

// Stems are kept backwards, so that those which end alike are terms that begin alike.
Text term_backwards(Arena *arena, TermKind kind, Text locale, Text stem);

// A compound's TERM_TAIL lacks its first letters, as a word that leaves fewer is no part of it: the Eis of Preis.
enum { MIN_COMPOUND_PART = 3 };

// Empty if the stem is too short for two parts.
Text term_of_tail(Arena *arena, Text locale, Text stem);

// All that a code is found by.
Texts terms_of_code(Arena *arena, Text locale, Tokens tokens);

// Whether the token and the next may be one word that was typed in two. "plan t" is no plant.
static inline bool tokens_may_join(const Token *first) {
  return !first[0].is_number && !first[1].is_number && first[1].gap != GAP_BOTH &&
         (first[1].gap != GAP_SPACE || first[1].text.size > 1);
}

enum { MAX_WEIGHT = 255 };

typedef struct {
  Term *term;
  int weight;               // how much it says of the entity, from 1; a word has the weight of its stem
  const uint64_t *variants; // that have it (model/spread.h); NULL if it is the entity's
} Mention;

typedef VECTOR(Mention) Mentions; // each term once

// Start with `analyser_of`. Its terms last as long as the arena.
typedef struct {
  Arena *arena;
  Tokenizer tokenizer;
  Map languages;
  Dictionary dictionary;
} Analyser;

static inline Analyser analyser_of(Arena *arena) {
  return (Analyser){.arena = arena, .tokenizer = {.arena = arena}, .dictionary = {.arena = arena}};
}

// Of the fields of a type in one locale, or of those that are not localized.
Language *analyser_language(Analyser *analyser, const Schema *schema, Text locale);

#define SEARCHED_PARTS (PART_SECTIONS | PART_VARIANTS)

enum { START_LETTERS = 2 };

typedef enum { OF_NAMES, OF_ALL, OF_ALL_WITH_STARTS } MentionChoice;

// The entity needs SEARCHED_PARTS.
Mentions entity_mentions(Analyser *analyser, Arena *arena, const Entity *entity, MentionChoice choice);

// Whether they have the same searchable texts. Either may be NULL.
bool entities_read_alike(Arena *arena, const Entity *a, const Entity *b);
