// What is sound in a damaged catalog file, as the lines of an export, and a list of what is not.
#pragma once

#include "base/output.h"
#include "embedded/store/page_scan.h"

typedef struct Salvage Salvage;

// Writers wait until the arena is reset. Fails with INVALID_FILE if nothing there looks like a catalog.
Salvage *salvage_open(Arena *arena, const char *path, Verifier *verifier);

// Before the first line: leaves out the entities that may be of an earlier commit.
void salvage_take_only_certain(Salvage *salvage);

// The schemas, and then each type's entities. False at the end.
bool salvage_write_next(Salvage *salvage, Arena *scratch, Output *out);

// The last key of each type, by name.
void salvage_write_last_keys(const Salvage *salvage, Output *out);

Text salvage_versions(const Salvage *salvage); // see change/versions.h; empty if they are lost

// After the last line: what `vitrine.Salvaged` (lua/vitrine/upkeep.lua) has beside its counts.
void salvage_write_losses(Salvage *salvage, Output *out);
