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

// For price_cells.c. The slot is that of a part, or of a word of variants.
static inline int64_t *cell_with_slot(CellSink *sink, ColumnId column, int64_t plane) {
  Cell *cell = sink->add(sink, column);
  cell->lanes[LANE_SLOT] = plane * CHUNK_ROWS + cell->row;
  return cell->lanes;
}

void price_cells(CellSink *sink, Arena *scratch, const Entity *entity);
