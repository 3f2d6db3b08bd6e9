// A schema as users write and read it. Stores keep this form too: fields keep their order through it.
#pragma once

#include "model/schema.h"

// Fails with INVALID_SCHEMA. The schema shares nothing with `json`.
Schema *schema_read(Arena *arena, Json *json);

void schema_write(Output *out, Text key, const Schema *schema);
Text schema_encode(Arena *arena, const Schema *schema);
