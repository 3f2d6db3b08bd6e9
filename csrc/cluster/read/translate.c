#include "cluster/read/translate.h"

#include "cluster/read/translate_search.h"

static TextBound bound_of(Arena *arena, int64_t number) {
  return (TextBound){number_term(arena, number), false};
}

Test test_on_terms(Arena *arena, const Test *test) {
  Test on_terms = *test;
  if (test->kind == TEST_INTERVAL || test->kind == TEST_RANGE) {
    on_terms.kind = test->kind == TEST_RANGE ? TEST_RANGE : TEST_TEXT_INTERVAL;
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

static void add_difference_marks(Arena *arena, Map *marks, const Filter *filter) {
  switch (filter->kind) {
    case FILTER_AND:
    case FILTER_OR:
    case FILTER_NOT:
      EACH(child, filter->children) add_difference_marks(arena, marks, *child);
      break;
    case FILTER_ATTRIBUTE:
      if (filter->attribute->varies) map_entry(arena, marks, difference_mark(arena, filter->attribute));
      break;
    case FILTER_FACET:
    case FILTER_TARGETS:
    case FILTER_REFERENCE:
      if (filter->reference->varies) map_entry(arena, marks, difference_mark(arena, filter->reference));
      break;
    case FILTER_SEARCH: add_term_query_marks(arena, marks, &filter->search->words); break;
    case FILTER_PRICED: map_entry(arena, marks, UNEVEN_PRICES_MARK); break;
    case FILTER_OFFER:
    case FILTER_DISCOUNT: map_entry(arena, marks, VARIANT_PRICES_MARK); break;
    case FILTER_KEYS:
    case FILTER_LANGUAGE:
    case FILTER_ANY_VARIANT: break;
  }
}

Texts difference_marks(const Translator *translator, Arena *arena, const Filter *filter) {
  Map all = {0};
  add_difference_marks(arena, &all, filter);
  Texts marks = {0};
  EACH_ENTRY(mark, all)
    if (translator->type->differences & difference_bit(mark->key) &&
        !(text_equal(mark->key, UNEVEN_PRICES_MARK) && has_regular_lists(translator)))
      *PUSH(arena, marks) = mark->key;
  return marks;
}

Filters varying_filters(const Translator *translator, Arena *arena, const Filters *filters) {
  Filters varying = {0};
  EACH(filter, *filters)
    if (translator->type->has_variants && filter_varies(*filter) && difference_marks(translator, arena, *filter).count)
      *PUSH(arena, varying) = *filter;
  return varying;
}
