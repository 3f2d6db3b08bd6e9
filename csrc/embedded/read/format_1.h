// Stands in for the columns that a file of format 1 lacks, until a write upgrades it.
#pragma once

#include "embedded/index/chunk.h"
#include "embedded/index/column_id.h"
#include "embedded/read/snapshot.h"

// Reads the records of the rows of a chunk of COLUMN_KEY. The result lasts as a stored chunk does; NULL if it is empty.
const Chunk *chunk_from_records(Snapshot *snapshot, const StoredType *type, Arena *scratch, ColumnId id,
                                const Chunk *keys);
