// What a SKU, a barcode or a model number can be found by. A barcode is a number of seven digits or more. Among other
// words of a search, a code may be typed as four words at most.
#pragma once

#include "analysis/tokens.h"

enum { MIN_CODE_START = 4 }; // characters

// The tokens as one code, and if that is a barcode with leading zeros, also without them.
Texts code_spellings(Arena *arena, const Token *first, size_t count);

// The rest of the code from each part but the first on, where that is long enough to be sought. Separators end parts.
Texts code_parts(Arena *arena, Tokens tokens);
