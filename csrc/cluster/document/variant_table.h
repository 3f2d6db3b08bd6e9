// Which variants of a document have each value, as lua/vitrine/cluster/painless/variants.lua reads it from the binary
// field `variants`. Sets of variants are those of model/spread.h.
//
//   table:    variants (2 bytes)  1 if their prices are even (1)  sections
//   section:  key (4)  bytes of its entries (4)  entries
//   entry:    value (8)  word (1)  bits (a byte for eight variants, and 8 at most)
//
// A section lists the values of one field that varies, in the order of their terms. A value is the number itself, or
// the target's key, or else the position of its term among the field's. One that all variants have has the word
// EVERY_WORD.
#pragma once

#include "base/buffer.h"
#include "model/spread.h"

static inline int64_t section_key(const Field *field) {
  return (field->target.size ? 1 << 16 : 0) | field->id;
}

// Of the terms that an attribute is sorted by.
static inline int64_t sorting_section_key(const Field *attribute) {
  return (field_is_collated(attribute) ? 2 << 16 : 0) | attribute->id;
}

static inline bool section_has_numbers(const Field *attribute) {
  return !type_is_text(attribute->type) && !type_is_range(attribute->type);
}

Text variant_table(Arena *arena, Collators *collators, const Entity *entity, const Spread *spread, bool even_prices);

// Whether a stored table says what a new one does. A field that comes to vary stores no document anew, so the stored
// table may lack a section in which all variants agree; scripts then read the field's terms.
bool variant_tables_agree(Text made, Text stored);
