// The columns of the query's price lists.
#pragma once

#include "embedded/read/reader.h"

typedef struct {
  const Column *column;
  bool is_plain; // its prices are always valid
  size_t list;   // the place of its list among the query's
  Text name;
} PriceColumn;

typedef VECTOR(PriceColumn) ListColumns; // the best first

typedef struct PriceColumns {
  ListColumns of_parts, of_variants;
  ListColumns references_of_parts, references_of_variants;
  ListColumns all_variants_priced;
  const Column *parts;
  Numbers slots; // room for a chunk's
} PriceColumns;

PriceColumns *price_columns(Reader *reader);

// A bit for each cell of a column that is not plain: whether it is valid at the query's moment, if it has one.
uint64_t *price_valid_cells(Arena *scratch, const Chunk *prices, const PriceContext *context);

static inline const Lane *price_amounts(const Chunk *prices, const PriceContext *context) {
  return &prices->lanes[context->without_tax ? LANE_WITHOUT_TAX : LANE_WITH_TAX];
}

// It has no id and no inner record, and is taken to be sellable.
Price price_of_cell(const PriceColumn *list, const Chunk *prices, size_t cell, const PriceContext *context);

// Keeps the rows that have a cell in one of the columns.
void price_keep_listed(const ListColumns *columns, uint32_t chunk, Mask *rows);
