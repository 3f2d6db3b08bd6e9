// An entity as the back ends index it: each value once, with the variants that end up with it.
//
// Variants are numbered in the order of their ids, and a set of them is a bit for each, 64 to a word. A value that all
// of them have is indexed as if there were no variants, so only what tells them apart costs anything.
#pragma once

#include "model/entity.h"

// One word of a set of variants.
typedef struct {
  uint32_t word;
  uint64_t bits;
} VariantBits;

// A value that only some variants have. That of a reference is the key of its target.
typedef struct {
  const Field *field;
  Value value;
  VariantBits holders;
} SpreadValue;

typedef VECTOR(SpreadValue) SpreadValues; // by field, value and word

typedef struct {
  // Without variants: what they all have. Its attributes and references are in no order, but those of a field stand
  // together. It has no prices if they are by variant.
  Entity common;
  SpreadValues attributes, references; // of the attributes, only those that are indexed
} Spread;

Spread entity_spread(Arena *arena, const Entity *entity);

// Only the attributes that are not localized, and of those that vary only the wanted ones. `common` gets what all have.
SpreadValues entity_spread_attributes(Arena *arena, const Entity *entity, bool (*is_wanted)(const Field *),
                                      Data *common);

static inline size_t entity_variant_words(const Entity *entity) {
  return (entity->variants.count + 63) / 64;
}

// The bits of all its variants in one of those words.
static inline uint64_t entity_variant_word(const Entity *entity, size_t word) {
  size_t rest = entity->variants.count - word * 64;
  return rest >= 64 ? UINT64_MAX : ((uint64_t)1 << rest) - 1;
}

// A price, or equal ones of several variants.
typedef struct {
  const Price *price;
  VariantBits holders;
} SpreadPrice;

typedef VECTOR(SpreadPrice) SpreadPrices;

// Of an entity whose prices are by variant: by currency and list, and within a list so that a variant's first usable
// one is its own with the lowest id, or else the shared one with the lowest id.
SpreadPrices entity_spread_prices(Arena *arena, const Entity *entity, bool only_sellable);
