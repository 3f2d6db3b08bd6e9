// The rule that picks the price a customer pays, on one entity.
// spec/catalog/rules/offers_spec.lua holds this and the rule's other forms to one table of cases.
#pragma once

#include "base/decimal.h"
#include "model/entity.h"

typedef struct {
  int64_t without_tax, with_tax;
} Amounts;

enum { NO_DISCOUNT = -1 };

#define PERCENT ((Type){TYPE_DECIMAL, 2})

// In hundredths of a percent.
static inline int64_t discount_of(int64_t amount, int64_t reference) {
  if (reference <= amount || reference <= 0) return NO_DISCOUNT;
  int64_t scaled;
  if (!__builtin_mul_overflow(reference - amount, 10000, &scaled)) return MIN(scaled / reference, MAX_SAFE_INTEGER);
  return (int64_t)MIN((Wide)(reference - amount) * 10000 / reference, MAX_SAFE_INTEGER);
}

typedef struct {
  int64_t part; // the variant's id, or the inner record. NO_INNER_RECORD for the entity's only offer
  Amounts amounts, reference;
  int64_t discount;
  Text list; // empty for a sum
} Offer;

typedef VECTOR(Offer) Offers; // by part

// The context has a currency and price lists. Where prices are by variant, only those `wanted` count: a bit for each
// (spread.h), or NULL for all.
Offers entity_offers(Arena *arena, const Entity *entity, const PriceContext *context, const uint64_t *wanted);

// NULL if the variant has none.
const Offer *variant_offer(const Entity *entity, const Offers *offers, const Variant *variant);

// The lowest and the highest offer, or NULL for both.
typedef struct {
  const Offer *lowest, *highest;
} SellingPrice;

// Among the offers `within`, which may be in any order. The lowest part settles a tie.
SellingPrice offers_selling_price(const Offers *offers, const PriceContext *context, Interval within);

// The offers of some variants (spread.h), or given NULL of all.
Offers offers_of_variants(Arena *arena, const Entity *entity, const Offers *offers, const uint64_t *variants);
