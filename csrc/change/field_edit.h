// What a new schema does to one field's values, beyond what reading them anew does.
#pragma once

#include "model/schema.h"

typedef enum {
  EDIT_DROP,
  EDIT_RENAME,
  EDIT_WRAP,     // a value becomes an array of one
  EDIT_LOCALIZE, // values become those of one locale
} EditAction;

typedef struct {
  EditAction action;
  FieldKind kind;
  Text name;
  Text reference; // whose attribute it is, if any
  Text to;        // the new name, or the locale
} FieldEdit;

// From {"action", "part", "name", "reference", "to"}.
FieldEdit field_edit_read(Arena *arena, const Json *json);

// Changes a whole entity as `entity_write` gives it.
void field_edit_apply(Arena *arena, const FieldEdit *edit, Json *entity);
