// One commit of a file in an older format, as the lines of an export. Only its schemas and records are read.
#pragma once

#include "base/output.h"
#include "embedded/store/store.h"

typedef struct OldFile OldFile;

// The latest commit, until the arena is reset. NULL if the file has today's format.
OldFile *old_file_open(Arena *arena, Store *store);

// Each later call that reads on begins with this.
void old_file_go_on(Arena *call_arena, const OldFile *file);

// `{ format, commit, last_keys, versions, note }`. The versions are as that format encodes them, and only a mirror has
// a note.
void old_file_describe(OldFile *file, Output *out);

// The schemas, and then each type's entities by key. False at the end.
bool old_file_write_next(OldFile *file, Arena *scratch, Output *out);
