// The columns that index an entity type, and what the lanes of each hold.
#pragma once

#include "embedded/store/layout.h"

typedef enum {
  COLUMN_KEY,         // LANE_VALUE; its rows are those in use
  COLUMN_LOCALE,      // only rows
  COLUMN_ATTRIBUTE,   // a cell for each value
  COLUMN_COLLATION,   // the sort keys of a localized string
  COLUMN_TARGET,      // the keys that a reference points to, in order
  COLUMN_PLAIN_PRICE, // by currency and list: the first sellable price of each part, if it is always valid
  COLUMN_OTHER_PRICE, // by currency and list: any other sellable price, in the order of their ids
  COLUMN_PARTS,       // a cell for each part but the first: for a variant, or a member of a set
} ColumnKind;

enum { LANE_VALUE, LANE_RANGE_END, LANE_REFERENCE }; // the last: which of the row's COLUMN_TARGET cells it belongs to
enum { LANE_SLOT, LANE_WITH_TAX, LANE_WITHOUT_TAX, LANE_VALID_FROM, LANE_VALID_TO };
enum { LANE_IS_SUM = LANE_SLOT + 1 };

// Its cells have a slot, part * CHUNK_ROWS + row, so that it can be read straight through.
static inline bool column_has_slots(ColumnKind kind) {
  return kind >= COLUMN_PLAIN_PRICE;
}

typedef struct {
  ColumnKind kind;
  uint32_t owner; // a field or a currency
  Text name;      // a locale or a price list
} ColumnId;

// `reference` is NULL for an attribute of the entity itself.
static inline ColumnId attribute_column(ColumnKind kind, const Field *reference, const Field *attribute, Text locale) {
  uint32_t owner = (reference ? reference->id + 1U : 0) << 16 | attribute->id;
  return (ColumnId){kind, owner, attribute->localized ? locale : (Text){0}};
}

static inline ColumnId target_column(const Field *reference) {
  return (ColumnId){.kind = COLUMN_TARGET, .owner = reference->id};
}

static inline uint32_t currency_number(Text currency) {
  return (uint32_t)key_number(currency, 0, 3);
}

// All but the number of the chunk. The name has at most MAX_NAME_BYTES.
static inline void key_of_column(Key *key, uint32_t type, ColumnId id) {
  key_start(key, type, KEY_COLUMN);
  key_add_number(key, id.kind, 1);
  key_add_number(key, id.owner, 4);
  key_add_number(key, id.name.size, 1);
  if (id.name.size) memcpy(key->bytes + key->size, id.name.data, id.name.size);
  key->size += id.name.size;
}
