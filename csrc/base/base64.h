// Bytes as text, where JSON has to carry them.
#pragma once

#include "base/text.h"

Text base64_encode(Arena *arena, Text bytes);
Text base64_decode(Arena *arena, Text text); // of what was stored: anything else fails as damaged
