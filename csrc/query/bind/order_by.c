#include "base/limits.h"
#include "query/bind/binder.h"

static uint64_t next_seed(Arguments *arguments) {
  return (uint64_t)next_integer(arguments, "a seed", INT64_MIN, INT64_MAX);
}

// Of a key that is repeated, the first place counts.
static Numbers next_ordered_keys(Arguments *arguments) {
  Binder *binder = arguments->binder;
  if (arguments->constraint->arguments.count > MAX_ORDERED_KEYS)
    query_reject_over_limit(binder->query, arguments->constraint, "keyOrder takes %d keys at most", MAX_ORDERED_KEYS);
  Numbers keys = {0};
  Map seen = {0};
  while (arguments_left(arguments)) {
    if (next_is(arguments, NODE_KEYS)) reject_argument(arguments, arguments->next, "keys in their order");
    int64_t key = next_key(arguments);
    if (key != NO_SUCH_KEY && !map_number_entry(binder->arena, &seen, (uint64_t)key)->number++)
      *PUSH(binder->arena, keys) = key;
  }
  return keys;
}

// False for one that is empty, and so is removed.
static bool bind_ordering(const Arguments *parent, Arguments *arguments, const Field *reference, Ordering *ordering) {
  Binder *binder = arguments->binder;
  const Node *constraint = arguments->constraint;
  Keyword keyword = constraint->keyword;
  if (keyword == KW_ASCENDING || keyword == KW_DESCENDING) {
    *ordering = (Ordering){ORDER_BY_ATTRIBUTE, keyword == KW_DESCENDING, .reference = reference};
    ordering->attribute = next_attribute(arguments, reference, TO_SORT);
    return true;
  }
  if (reference) reject_argument(parent, constraint, "ascending() or descending()");
  switch (keyword) {
    case KW_PRICE_ASCENDING:
    case KW_PRICE_DESCENDING:
      need_prices(binder, constraint);
      *ordering = (Ordering){.kind = ORDER_BY_PRICE, .descending = keyword == KW_PRICE_DESCENDING};
      return true;
    case KW_DISCOUNT_DESCENDING:
      need_reference_price(binder, constraint);
      *ordering = (Ordering){.kind = ORDER_BY_DISCOUNT, .descending = true};
      return true;
    case KW_RELEVANCE:
      *ordering = (Ordering){.kind = ORDER_BY_RELEVANCE, .descending = true};
      return need_search(binder, constraint);
    case KW_FIRST:
      *ordering = (Ordering){ORDER_BY_FILTER, .filter = bind_all_filters(arguments, NULL)};
      return ordering->filter;
    case KW_KEY_ORDER:
      *ordering = (Ordering){ORDER_BY_PLACE, .keys = next_ordered_keys(arguments)};
      return ordering->keys.count;
    case KW_RANDOM:
      *ordering = (Ordering){ORDER_AT_RANDOM,
                             .seed = scramble(arguments_left(arguments) ? next_seed(arguments) : binder->chance)};
      return true;
    default: reject_argument(parent, constraint, "an ordering");
  }
}

void bind_orderings(Arguments *arguments, const Field *reference, Orderings *order) {
  Binder *binder = arguments->binder;
  while (arguments_left(arguments)) {
    const Node *constraint = next_constraint(arguments, reference ? "ascending() or descending()" : "an ordering");
    Arguments inner = arguments_of(binder, constraint);
    if (!reference && constraint->keyword == KW_REFERENCE_ATTRIBUTE) {
      bind_orderings(&inner, next_reference(&inner), order);
      continue;
    }
    Ordering ordering;
    bool is_kept = bind_ordering(arguments, &inner, reference, &ordering);
    arguments_end(&inner);
    if (!is_kept) continue;
    if (order->count == MAX_ORDERINGS)
      query_reject_over_limit(binder->query, constraint, "a query may have %d orderings at most", MAX_ORDERINGS);
    *PUSH(binder->arena, *order) = ordering;
  }
}

void bind_order_by(Binder *binder, const Node *order_by) {
  Arguments arguments = arguments_of(binder, order_by);
  bind_orderings(&arguments, NULL, &binder->plan->order);
}
