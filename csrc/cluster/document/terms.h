// How attributes and prices are indexed. The mapping is fixed, however many of them a catalog has: they share a few
// fields, and each term begins with a tag that says whose it is. lua/vitrine/cluster/indexes.lua has the fields.
#pragma once

#include "base/buffer.h"
#include "model/entity.h"

enum { PLAIN_FIELDS = 48, SHARED_FIELDS = 16, PRICE_FIELDS = 8, MAX_TERM_BYTES = 32766 };

// The terms of one attribute in one locale: its tag, for a reference's attribute the target, and then the value.
typedef struct {
  int64_t field; // a0, a1…
  Text tag;      // ends with ':'
} Slot;

Slot attribute_slot(Arena *arena, const Field *reference, const Field *attribute, Text locale);
Slot collation_slot(Arena *arena, const Field *attribute, Text locale);

// Whether no other attribute of the type has terms in that field, so that the cluster can sort by it unaided.
bool has_field_to_itself(const Schema *schema, const Field *attribute);

// Hexadecimal digits that sort as the numbers do. A range is two of those.
Text number_term(Arena *arena, int64_t number);
Text hex_of(Arena *arena, Text bytes);
Text join_texts(Arena *arena, Text a, Text b);

// In the field `targets`.
static inline int64_t target_number(const Field *reference, int64_t pk) {
  return (int64_t)reference->id << 32 | pk;
}

// In the field `marks`: it has a sellable price that is timed or not. An empty currency or list stands for any.
Text price_mark(Arena *arena, bool timed, Text currency, Text list);

// In `marks` too: one number for each value of a unique attribute.
Numbers unique_hashes(Arena *arena, const Entity *entity);

static inline int64_t currency_code(Text currency) {
  return currency.size == 3 ? currency.data[0] << 16 | currency.data[1] << 8 | currency.data[2] : 0;
}

static inline int64_t price_field(Text currency) {
  return (int64_t)(text_hash(currency) % PRICE_FIELDS);
}

// Always wide, so that Java reads it as a Long.
static inline int64_t list_code(Text list) {
  return (int64_t)(text_hash(list) >> 2 | 1ULL << 62);
}
