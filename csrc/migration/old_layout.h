// What the files of formats 1 and 2 hold, as far as a migration reads them. Their schemas and records are a subset of
// today's. Format 1 has no checksums and no versions of deleted entities, and each record begins with its row.
#pragma once

#include "embedded/store/table.h"

// A key is the id of a type, or 0 for the catalog's own, and then one of these.
typedef enum { OLD_HEAD = 0, OLD_SCHEMA = 1, OLD_STATE = 2, OLD_VERSIONS = 3, OLD_RECORD = 9 } OldKind;

Key old_key(uint32_t type, OldKind kind);

// The format that the entry names, or 0 unless it is a sound head.
uint64_t format_of_head(Entry entry);

// The value as today's format would have it. It has no data if it is damaged.
Text old_value(uint64_t format, Entry entry);
