// A number with a unit, such as 0,75 litre.
#pragma once

#include "analysis/tokens.h"

// The same text for every way to write what the token and the next one measure: "750 ml". Empty if they measure
// nothing. Metric and imperial units stay apart.
Text measure_of(Arena *arena, const Token *number, const Token *end);

// Also of the units that measure_of does not convert.
bool is_unit(Text token);
