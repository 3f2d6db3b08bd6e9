// The columns that index an entity type, and what the lanes of each hold.
#pragma once

#include "embedded/store/layout.h"

// A part is an inner record of an entity whose prices are not by variant: a member of a set, or one of its offers.
typedef enum {
  // What an entity has, and all its variants with it:
  COLUMN_KEY,             // LANE_VALUE; its rows are those in use
  COLUMN_LOCALE,          // only rows
  COLUMN_ATTRIBUTE,       // a cell for each value
  COLUMN_COLLATION,       // the sort keys of a localized or natural string
  COLUMN_TARGET,          // the keys that a reference points to, in order
  COLUMN_PLAIN_PRICE,     // by currency and list: the first sellable price of each part, if it is always valid
  COLUMN_OTHER_PRICE,     // by currency and list: any other sellable price, in the order of their ids
  COLUMN_PARTS,           // a cell for each part but the first
  COLUMN_REFERENCE_PRICE, // by currency and list: all the prices of an entity that has one there that is not sellable
  COLUMN_BOUNDARIES,      // prices_boundaries
  // What only some of its variants have (model/spread.h). Each cell has a slot, and in LANE_HOLDERS their bits:
  COLUMN_VARIANTS, // a cell for each word, with all of them
  COLUMN_VARIANT_ATTRIBUTE,
  COLUMN_VARIANT_COLLATION,
  COLUMN_VARIANT_TARGET,
  COLUMN_VARIANT_PRICE, // by currency and list: the sellable ones, in the order in which they win
  COLUMN_VARIANT_REFERENCE_PRICE,
  COLUMN_VARIANTS_PRICED, // by currency and list, only rows: each variant has a sellable price that is always valid
  COLUMN_HEAD,            // what each record of a response tells, so that it need not be opened for that
  COLUMN_KINDS,
} ColumnKind;

enum { LANE_VALUE, LANE_RANGE_END, LANE_REFERENCE }; // the last: which of the row's COLUMN_TARGET cells it belongs to
enum { LANE_VALUE_SLOT = LANE_REFERENCE };           // in its place, for a value of some variants
enum { LANE_SLOT, LANE_WITH_TAX, LANE_WITHOUT_TAX, LANE_VALID_FROM, LANE_VALID_TO, LANE_HOLDERS };
enum { LANE_IS_SUM = LANE_SLOT + 1 };
enum { LANE_VERSION, LANE_HANDLING, LANE_FIRST_ID }; // the last: of its variants, or 0 unless their ids have no gap

// Its cells have a slot, so that it can be read straight through: the row, plus CHUNK_ROWS times the part or the word.
static inline bool column_has_slots(ColumnKind kind) {
  switch (kind) {
    case COLUMN_KEY:
    case COLUMN_HEAD:
    case COLUMN_LOCALE:
    case COLUMN_ATTRIBUTE:
    case COLUMN_COLLATION:
    case COLUMN_TARGET:
    case COLUMN_BOUNDARIES:
    case COLUMN_VARIANTS_PRICED: return false;
    default: return true;
  }
}

typedef struct {
  ColumnKind kind;
  uint32_t owner; // a field or a currency
  Text name;      // a locale or a price list
} ColumnId;

static inline bool column_id_equal(ColumnId a, ColumnId b) {
  return a.kind == b.kind && a.owner == b.owner && text_equal(a.name, b.name);
}

// `reference` is NULL for an attribute of the entity itself.
static inline ColumnId attribute_column(ColumnKind kind, const Field *reference, const Field *attribute, Text locale) {
  uint32_t owner = (reference ? reference->id + 1U : 0) << 16 | attribute->id;
  return (ColumnId){kind, owner, attribute->localized ? locale : (Text){0}};
}

static inline ColumnId target_column(const Field *reference) {
  return (ColumnId){.kind = COLUMN_TARGET, .owner = reference->id};
}

// Where the values of an attribute, their sort keys or the targets are if only some variants have them.
static inline ColumnId variant_column(ColumnId id) {
  id.kind = id.kind == COLUMN_TARGET      ? COLUMN_VARIANT_TARGET
            : id.kind == COLUMN_COLLATION ? COLUMN_VARIANT_COLLATION
                                          : COLUMN_VARIANT_ATTRIBUTE;
  return id;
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

static inline void key_of_chunk(Key *key, uint32_t type, ColumnId id, uint32_t chunk) {
  key_of_column(key, type, id);
  key_add_number(key, chunk, 4);
}
