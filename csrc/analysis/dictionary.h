// Makes each term once. An import looks up every word of every text here, in a table that outgrows the processor's
// caches, so terms are asked for many at a time and their memory is fetched side by side. That is why it is no Map: its
// slots have a quarter of the size.
#pragma once

#include "base/text.h"

typedef struct Term {
  Text text;
  struct Term *stem;  // of a word
  struct Term *start; // of a word or a start: the next shorter start, once it was asked for
  uint32_t number;    // its position in the dictionary
  uint32_t mention;   // the analyser's
  uint8_t traits;     // likewise
} Term;

typedef struct {
  uint32_t hash, number; // of the term, plus one; 0 in a free slot
} DictionarySlot;

// Start with `{.arena = arena}`.
typedef struct {
  Arena *arena, *slot_arena;
  VECTOR(Term *) terms;
  DictionarySlot *slots;
  size_t capacity;
} Dictionary;

Term *dictionary_term(Dictionary *dictionary, Text text);

// One for each of the texts, in `scratch`.
Term **dictionary_terms(Dictionary *dictionary, Arena *scratch, const Texts *texts);

// Gives back the memory with which terms are found. None can be asked for afterwards.
void dictionary_close(Dictionary *dictionary);
