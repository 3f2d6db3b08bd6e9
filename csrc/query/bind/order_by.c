#include "base/limits.h"
#include "query/bind/binder.h"

static uint64_t next_seed(Arguments *arguments) {
  return (uint64_t)next_integer(arguments, "a seed", INT64_MIN, INT64_MAX);
}

static void bind_orderings(Arguments *parent, const Field *reference) {
  Binder *binder = parent->binder;
  const char *expected = reference ? "ascending() or descending()" : "an ordering";
  while (arguments_left(parent)) {
    const Node *constraint = next_constraint(parent, expected);
    Keyword keyword = constraint->keyword;
    Arguments arguments = arguments_of(binder, constraint);
    Ordering ordering = {.descending = keyword == KW_DESCENDING || keyword == KW_PRICE_DESCENDING};
    if (keyword == KW_ASCENDING || keyword == KW_DESCENDING) {
      ordering.kind = ORDER_BY_ATTRIBUTE;
      ordering.reference = reference;
      ordering.attribute = next_attribute(&arguments, reference, TO_SORT);
    } else if (!reference && (keyword == KW_PRICE_ASCENDING || keyword == KW_PRICE_DESCENDING)) {
      ordering.kind = ORDER_BY_PRICE;
      if (!binder->needs_prices) binder->needs_prices = constraint;
    } else if (!reference && keyword == KW_RANDOM) {
      ordering.kind = ORDER_AT_RANDOM;
      ordering.seed = scramble(arguments_left(&arguments) ? next_seed(&arguments) : binder->chance);
    } else if (!reference && keyword == KW_REFERENCE_ATTRIBUTE) {
      bind_orderings(&arguments, next_reference(&arguments));
      continue;
    } else {
      reject_argument(parent, constraint, expected);
    }
    arguments_end(&arguments);
    if (binder->plan->order.count == MAX_ORDERINGS)
      query_reject_over_limit(binder->query, constraint, "a query may have %d orderings at most", MAX_ORDERINGS);
    *PUSH(binder->arena, binder->plan->order) = ordering;
  }
}

void bind_order_by(Binder *binder, const Node *order_by) {
  Arguments arguments = arguments_of(binder, order_by);
  bind_orderings(&arguments, NULL);
}
