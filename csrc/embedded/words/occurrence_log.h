// The terms that the rows of one segment gain and lose. They are noted row by row, and then turned around in one pass.
#pragma once

#include "embedded/words/posting_list.h"

typedef struct __attribute__((packed)) {
  uint32_t term;
  uint8_t weight;
} LoggedMention;

typedef struct {
  uint32_t term;
  ListedVariants variants;
} LoggedHolders;

typedef struct {
  uint16_t row;
  bool leaves;
  VECTOR(LoggedMention) mentions;
  VECTOR(LoggedHolders) holders;
} LoggedRow;

// Start with an analyser, whose arena it uses.
typedef struct {
  Analyser analyser;
  VECTOR(LoggedRow) rows;
} OccurrenceLog;

// In any order.
void log_entity(OccurrenceLog *log, Arena *scratch, const Entity *entity, uint16_t row, bool leaves);

// The occurrences of the Nth term lie from `starts[N]` to `starts[N + 1]`, by row. So do its holders.
typedef struct {
  VECTOR(const Term *) terms; // by text, which is now as it is stored (packed_postings.h)
  Occurrence *occurrences;
  ListedVariants *holders;
  const uint32_t *starts, *holder_starts;
} InvertedLog;

// Nothing more can be logged. An entity that leaves a row comes before the one that comes to it.
InvertedLog log_invert(OccurrenceLog *log);

// Of an item of its `terms`.
Occurrences log_occurrences(const InvertedLog *log, const Term **term);
