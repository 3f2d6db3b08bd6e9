// Text from files in other encodings, and of any letter case.
#pragma once

#include "base/text.h"

typedef struct {
  Text text; // as much as did decode
  bool is_whole;
} Decoded;

// Fails if iconv does not know the encoding.
Decoded text_decode(Arena *arena, Text bytes, const char *encoding);

Text text_lower(Arena *arena, Text text);
