#include "model/price.h"

const char *const HANDLING_NAMES[] = {"NONE", "FIRST_OCCURRENCE", "SUM", NULL};

bool price_fits(const Price *price, const PriceContext *context) {
  return (!context->currency.size || text_equal(price->currency, context->currency)) &&
         (!context->has_lists || map_find(&context->list_ranks, price->list)) && price_is_valid(price, context);
}

Numbers prices_boundaries(Arena *arena, const Prices *prices) {
  Numbers boundaries = {0};
  EACH(price, *prices) {
    if (!price->validity.from.open) *PUSH(arena, boundaries) = price->validity.from.number - 1;
    if (!price->validity.to.open) *PUSH(arena, boundaries) = price->validity.to.number;
  }
  numbers_make_set(&boundaries);
  return boundaries;
}
