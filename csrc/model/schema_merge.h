// A definition changes only what it names: field by field, and option by option.
#pragma once

#include "base/json.h"
#include "model/schema.h"

// The stored schema with the given one laid over it, for schema_read. A null stays, and is read as the default.
Json *schema_merge(Arena *arena, const Schema *stored, const Json *given);
