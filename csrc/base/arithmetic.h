// Exact arithmetic on decimals in text, for scripts. A number has 37 digits at most, and past them it fails with LIMIT.
#pragma once

#include "base/text.h"

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, COMPARISON } Operation;
typedef enum { ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP, ROUND_FLOOR, ROUND_CEILING } Rounding;

// A sum has the places of its longer term, and a product those of both. Only a quotient is rounded, to `places`.
// A comparison gives -1, 0 or 1.
Text arithmetic(Arena *arena, Operation operation, Text a, Text b, int64_t places, Rounding rounding);
