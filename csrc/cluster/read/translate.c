#include "cluster/read/translate.h"

static TextBound bound_of(Arena *arena, int64_t number) {
  return (TextBound){number_term(arena, number), false};
}

Test test_on_terms(Arena *arena, const Test *test) {
  Test on_terms = *test;
  if (test->kind == TEST_INTERVAL || test->kind == TEST_RANGE) {
    on_terms.kind = test->kind == TEST_RANGE ? TEST_RANGE : TEST_TEXT_SPAN;
    on_terms.low = bound_of(arena, test->interval.low);
    on_terms.high = bound_of(arena, test->interval.high);
  } else if (test->kind == TEST_NUMBER_SET) {
    on_terms = (Test){.kind = TEST_TEXT_SET};
    EACH(number, test->numbers) {
      Text term = number_term(arena, *number);
      *PUSH(arena, on_terms.texts) = term;
    }
  }
  return on_terms;
}

Numbers target_numbers(Arena *arena, const Field *reference, const Numbers *keys) {
  Numbers targets = {0};
  EACH(key, *keys)
    if (*key > 0) *PUSH(arena, targets) = target_number(reference, *key);
  return targets;
}

// An offer is a usable price, so that need not be asked for as well.
Filters scope_conditions(Arena *arena, const Scope *scope) {
  const Filter *filter = scope->filter;
  while ((scope = scope->parent)) filter = filter_pair(arena, FILTER_AND, scope->filter, filter);
  Filters all = filter->kind == FILTER_AND ? filter->children : (Filters){&filter, 1, 1}, needed = {0};
  bool has_offer = false;
  EACH(condition, all) has_offer |= (*condition)->kind == FILTER_OFFER;
  EACH(condition, all)
    if (!has_offer || (*condition)->kind != FILTER_PRICED) *PUSH(arena, needed) = *condition;
  return needed;
}

bool has_regular_lists(const Translator *translator) {
  const PriceContext *prices = &translator->plan->prices;
  int64_t wanted = price_context_sells(prices) ? 0 : -1;
  EACH(list, prices->lists) wanted |= list_bit(prices->currency, *list);
  return !(wanted & translator->type->irregular_lists);
}
