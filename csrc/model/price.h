// Prices, and which of them a query is about. offer.h picks the one that a customer pays.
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
  Texts lists;           // the best first
  Map list_ranks;        // from 1
  bool lowest;           // the offer is the lowest of what the lists give, and not the first
  Texts reference_lists; // that offers are compared with; the best first
  Map reference_ranks;
  bool has_moment;
  int64_t moment;
  bool without_tax;
} PriceContext;

static inline bool price_context_sells(const PriceContext *context) {
  return context->currency.size && context->has_lists;
}

// Sellable or not.
bool price_fits(const Price *price, const PriceContext *context);

static inline bool price_is_valid(const Price *price, const PriceContext *context) {
  return !context->has_moment ||
         (price->validity.from.number <= context->moment && context->moment <= price->validity.to.number);
}

// By currency, and then by list.
static inline int price_list_order(const Price *a, const Price *b) {
  int order = text_compare(a->currency, b->currency);
  return order ? order : text_compare(a->list, b->list);
}

static inline bool price_is_timed(const Price *price) {
  return !price->validity.from.open || !price->validity.to.open;
}

// The set of moments after which one of them begins or ends to be valid.
Numbers prices_boundaries(Arena *arena, const Prices *prices);
