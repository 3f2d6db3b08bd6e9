// How far two words are apart. An edit adds, drops or changes a letter, or swaps two neighbours.
#pragma once

#include "base/text.h"

enum { MAX_LETTERS = 64 }; // the rest of a word does not count

typedef struct {
  int32_t items[MAX_LETTERS];
  int count;
} Letters;

void letters_read(Text word, Letters *letters);

// Any distance above `most` is given as `most + 1`. The time grows with `most`.
int edit_distance(const Letters *a, const Letters *b, int most);
