// An entity that has passed its schema. Its texts point into the JSON or the record that it was read from.
#pragma once

#include "model/price.h"
#include "model/schema.h"

// The values of one attribute, or the JSON text of one piece of associated data.
typedef struct {
  const Field *field;
  const Value *items;
  size_t count;
} Datum;

typedef VECTOR(Datum) Data; // by field id

// What an entity holds in one locale, or in none.
typedef struct {
  Text locale;
  Data data[2]; // ATTRIBUTE and ASSOCIATED
} Section;

typedef struct {
  const Field *field;
  int32_t pk;
  int32_t group; // 0 if it has none
  Data attributes;
} Reference;

typedef VECTOR(Reference) EntityReferences; // by name, then key

// What a variant has of its own. variants.h tells what it ends up with.
typedef struct {
  int32_t id;
  uint32_t place; // among the variants as they were written
  Data data[2];   // ATTRIBUTE and ASSOCIATED
  EntityReferences references;
} Variant;

typedef struct {
  const Schema *schema;
  int32_t pk;
  int32_t parent; // 0 for a root
  int64_t order, version;
  VECTOR(Section) sections; // the one without a locale, then by locale
  EntityReferences references;
  PriceHandling handling;
  Prices prices;
  VECTOR(Variant) variants; // by id
  int32_t last_variant_id;  // the highest that it has ever had, if that variant has gone; otherwise 0
} Entity;

// The parts of an entity that can be decoded or left alone. Prices come with the ids of the variants.
typedef enum { PART_SECTIONS = 1, PART_REFERENCES = 2, PART_PRICES = 4, PART_VARIANTS = 8, ALL_PARTS = 15 } EntityParts;
