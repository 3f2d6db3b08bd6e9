// Reads evitaQL text: a whole query, or any one constraint.
#pragma once

#include "query/syntax.h"

// The query points into `text`.
Query *query_parse(Arena *arena, Text text);
