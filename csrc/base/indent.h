// JSON for people to read: what fits on a line stays on one.
#pragma once

#include "base/json.h"

Text json_indent(Arena *arena, const Json *json);
