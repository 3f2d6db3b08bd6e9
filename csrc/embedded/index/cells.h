// What an entity puts into each column.
#pragma once

#include "base/collation.h"
#include "embedded/index/chunk.h"
#include "embedded/index/column_id.h"

typedef struct CellSink {
  Arena *arena; // for texts that the record does not hold
  Collators *collators;
  // Returns a new cell, which is zero but for its row.
  Cell *(*add)(struct CellSink *sink, ColumnId column);
} CellSink;

void entity_cells(CellSink *sink, Arena *scratch, const Entity *entity);
