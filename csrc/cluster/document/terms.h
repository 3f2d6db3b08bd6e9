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

// Of the terms that it is sorted by, which for a collated attribute are its sort keys.
Slot sorting_slot(Arena *arena, const Field *reference, const Field *attribute, Text locale);

// Whether no other attribute of the type has terms in that field, so that the cluster can sort by it unaided.
bool has_field_to_itself(const Schema *schema, const Field *attribute);

// Hexadecimal digits that sort as the numbers do. A range is two of those.
Text number_term(Arena *arena, int64_t number);
Text hex_of(Arena *arena, Text bytes);
Text join_texts(Arena *arena, Text a, Text b);

// Without the tag.
Text value_term(Arena *arena, Type type, const Value *value);

// How numbers stand in the binary fields that scripts read.
static inline void add_big_endian(Buffer *out, int64_t number, int size) {
  while (size-- > 0) buffer_byte(out, (char)((uint64_t)number >> (8 * size)));
}

// In the field `targets`.
static inline int64_t target_number(const Field *reference, int64_t pk) {
  return (int64_t)reference->id << 32 | pk;
}

// In the field `marks`: it has a sellable price that is timed or not. An empty currency or list stands for any.
Text price_mark(Arena *arena, bool timed, Text currency, Text list);

// In `marks` too: its variants differ in that attribute or reference, in which prices they have, or maybe in amounts.
Text difference_mark(Arena *arena, const Field *field);
#define UNEVEN_PRICES_MARK TEXT("differs in lists")
#define VARIANT_PRICES_MARK TEXT("differs in amounts")

// It names a facet that none of its variants ends up with, and which is therefore not among its `targets`.
#define HIDDEN_FACET_MARK TEXT("hides a facet")

// For the marks above, and those of word_fields.h. Several may share one.
static inline int64_t difference_bit(Text mark) {
  return (int64_t)1 << text_hash(mark) % 53;
}

// And one number for each value of a unique attribute. It needs UNIQUE_PARTS.
Numbers unique_hashes(Arena *arena, const Entity *entity);

static inline int64_t currency_code(Text currency) {
  return currency.size == 3 ? currency.data[0] << 16 | currency.data[1] << 8 | currency.data[2] : 0;
}

static inline int64_t price_field(Text currency) {
  return (int64_t)(text_hash(currency) % PRICE_FIELDS);
}

// Lists may share one.
static inline int64_t list_bit(Text currency, Text list) {
  return (int64_t)1 << scramble(text_hash(list) ^ (uint64_t)currency_code(currency)) % 53;
}

// Always wide, so that Java reads it as a Long.
static inline int64_t list_code(Text list) {
  return (int64_t)(text_hash(list) >> 2 | 1ULL << 62);
}
