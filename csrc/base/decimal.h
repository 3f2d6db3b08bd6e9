// Exact decimals: a whole number of units, each 10^-places.
#pragma once

#include "base/text.h"

__extension__ typedef __int128 Wide;

// A number rounded down to whole units. One far outside 64 bits is capped, still far outside them.
typedef struct {
  Wide floor;
  bool inexact;
} Rounded;

// Reads `-12.50` or `1.25e1`. False if the text is not a number.
bool decimal_parse(Text text, int places, Rounded *number);

// How many places the number needs to be exact.
int decimal_places(Text text);

static inline bool fits_64_bits(Wide number) {
  return number >= INT64_MIN && number <= INT64_MAX;
}

enum { DECIMAL_BYTES = 24 };

// With exactly `places` digits after the point. The text lies in `room`.
Text decimal_format(int64_t units, int places, char room[DECIMAL_BYTES]);

// Drops the zeros that end a fraction, and then a bare point.
Text decimal_trim(Text text);

// A half rounds away from zero. The divisor is positive.
Wide divide_rounded(Wide dividend, Wide divisor);
