// Text from files in other encodings, and in any letter case.
#pragma once

#include "base/text.h"

typedef struct {
  Text text; // as much as did decode
  bool is_whole;
} Decoded;

// Fails if iconv does not know the encoding.
Decoded text_decode(Arena *arena, Text bytes, const char *encoding);

// What texts have in common that differ only in letter case, in width, or in how their accents are encoded.
Text text_fold(Arena *arena, Text text);
