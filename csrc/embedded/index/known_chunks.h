// The chunks that have been verified and parsed, which a reader keeps from one commit to the next. A commit leaves most
// of them where they are, and one that has the same place in the file and the same checksum is the same.
#pragma once

#include "base/map.h"
#include "embedded/index/chunk.h"
#include "embedded/store/table.h"

// Start with `{.arena = arena}`.
typedef struct {
  Arena *arena;
  Map by_key; // a chunk that moves takes its old place here, so commits do not make this grow
} KnownChunks;

// It is good until the table is at another commit, or is written to.
const Chunk *known_chunk(KnownChunks *known, const Table *table, Entry entry);
