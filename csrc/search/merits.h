// What ranks the entities that have equally many of the words. analysis/terms.c has the other half: the terms' weights.
#pragma once

#include "search/understanding.h"

// How far a way of matching a token is to be trusted.
enum {
  FULL_SHARE = 8,
  PARTED_SHARE = 7, // "head set" for "headset"
  SYNONYM_SHARE = 7,
  UNLIKELY_SHARE = 4, // a typo in the first letter, which people seldom make
  START_SHARE = 6,    // a word that it begins
  CODE_START_SHARE = 3,
};

void merits_add(Understanding *understanding);

// The whole text is this code.
void merits_add_code(Understanding *understanding, Clue *code);
