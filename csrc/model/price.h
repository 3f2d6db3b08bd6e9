// Prices, and the rule that picks the one a customer pays.
#pragma once

#include "base/map.h"
#include "base/numbers.h"
#include "model/value.h"

typedef enum { HANDLING_NONE, HANDLING_FIRST_OCCURRENCE, HANDLING_SUM } PriceHandling;

extern const char *const HANDLING_NAMES[]; // ends with NULL

#define NO_INNER_RECORD INT64_MIN
enum { TAX_RATE_PLACES = 6 };

// An entity's amounts add up to less than this, so no sum of them overflows.
#define MAX_AMOUNT_TOTAL ((int64_t)1 << 62)

typedef struct {
  int64_t id, inner_record;
  Text list, currency;
  int64_t without_tax, with_tax, tax_rate;
  bool sellable;
  bool timed; // it was given a validity
  Value validity;
} Price;

typedef VECTOR(Price) Prices; // by id

// Which prices a query is about. What it does not give restricts nothing.
typedef struct {
  Text currency;
  bool has_lists;
  Texts lists;    // the best first
  Map list_ranks; // from 1
  bool has_moment;
  int64_t moment;
  bool without_tax;
} PriceContext;

static inline bool price_context_sells(const PriceContext *context) {
  return context->currency.size && context->has_lists;
}

// Sellable or not.
bool price_fits(const Price *price, const PriceContext *context);

typedef struct {
  int64_t without_tax, with_tax;
} Offer;

typedef struct {
  Offer lowest, highest;
  const Price *price; // behind the lowest; NULL for a sum
} SellingPrice;

// Of the offers whose amount lies `within`. False if there is none.
bool selling_price(Arena *arena, const Prices *prices, PriceHandling handling, const PriceContext *context,
                   Interval within, SellingPrice *selling);
