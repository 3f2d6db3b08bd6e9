// The parts of a schema that are about search, as users write and read them.
#pragma once

#include "model/schema.h"

// Sets the field's role, once the rest of it has been read. `json` may be NULL.
void searchable_read(const Reading *reading, const Json *json, FieldKind kind, Field *field);
void searchable_write(Output *out, const Field *field);

// Each may be NULL.
void search_settings_read(const Reading *reading, const Json *language, const Json *synonyms, Schema *schema);
void search_settings_write(Output *out, const Schema *schema);
