#include "model/price.h"

const char *const HANDLING_NAMES[] = {"NONE", "FIRST_OCCURRENCE", "SUM", NULL};

bool price_is_current(const Price *price, const PriceContext *context) {
  return (!context->currency.size || text_equal(price->currency, context->currency)) &&
         (!context->has_moment ||
          (price->validity.from.number <= context->moment && context->moment <= price->validity.to.number));
}

bool price_fits(const Price *price, const PriceContext *context) {
  return price_is_current(price, context) && (!context->has_lists || map_find(&context->list_ranks, price->list));
}

Numbers prices_turns(Arena *arena, const Prices *prices) {
  Numbers turns = {0};
  EACH(price, *prices) {
    if (!price->validity.from.open) *PUSH(arena, turns) = price->validity.from.number - 1;
    if (!price->validity.to.open) *PUSH(arena, turns) = price->validity.to.number;
  }
  numbers_make_set(&turns);
  return turns;
}
