// The terms that the rows of one span gain and lose. They are noted row by row, and then turned around in one pass.
#pragma once

#include "embedded/words/listing.h"

typedef struct {
  uint32_t term;
  Occurrence occurrence;
} LogEntry;

typedef struct {
  LogEntry *items;
  size_t count;
} LoggedRow;

typedef struct {
  uint32_t term;
  ListedVariants holders;
} LoggedHolders;

// Start with an analyser, whose arena it uses.
typedef struct {
  Analyser analyser;
  VECTOR(LoggedRow) rows;
  VECTOR(LoggedHolders) holders;
} OccurrenceLog;

// By row, and an entity that leaves a row before the one that comes to it.
void log_entity(OccurrenceLog *log, Arena *scratch, const Entity *entity, uint16_t row, bool leaves);

typedef struct {
  Text text;        // as it is stored (packed_listings.h)
  const Term *stem; // of a word
  Occurrences found;
} LoggedTerm;

typedef VECTOR(LoggedTerm) LoggedTerms; // by text

LoggedTerms log_by_term(const OccurrenceLog *log);
