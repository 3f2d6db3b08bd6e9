// Reads one source of a bulk load into a change set: the text of a catalog file, or records one by one.
#pragma once

#include "base/output.h"
#include "change/changes.h"

typedef enum { FORM_UNKNOWN, LINES, ARRAY_OPENED, ARRAY_AFTER_RECORD, ARRAY_AFTER_COMMA, ARRAY_CLOSED } TextForm;

typedef struct {
  ChangeSet *set;
  Arena *arena;
  Origin origin;
  Map seen_keys; // a Roaring bitmap for each type
  Buffer text;   // that is not yet read, from `read` on
  size_t read;
  TextForm form;
  Output *split; // if set, records are not imported, but written there, each as {"line", "record"}
  bool is_copy;  // of another catalog: a schema replaces the stored one
  int64_t schemas, entities;
} Import;

// Failures begin with `place` and the number of the line or record.
Import *import_begin(ChangeSet *set, Text place);

// Gives back its memory.
void import_end(Import *import);

void import_add_text(Import *import, Text text);

// Reads the records that are whole: lines, or the items of one array. At the `end` the last one is, too.
void import_read_lines(Import *import, Arena *scratch, bool end);

// Reads the record that `make` builds.
void import_record(Import *import, Arena *scratch, Json *(*make)(Arena *, void *), void *context);

// The same for an entity that the host has made from that line, and may have made before. Returns its key.
int32_t import_entity(Import *import, Arena *scratch, size_t line, Json *(*make)(Arena *, void *), void *context);
