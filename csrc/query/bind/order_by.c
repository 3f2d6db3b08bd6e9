#include "base/limits.h"
#include "query/bind/binder.h"
#include "query/score.h"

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

static int64_t next_percent(Arguments *arguments) {
  return next_integer(arguments, "a percentage", -99, 1000);
}

static Boost bind_boost_by(Arguments *arguments) {
  const Node *name = arguments->next;
  const Field *attribute = next_attribute(arguments, NULL, TO_SORT);
  if (!type_is_number(attribute->type))
    query_reject(arguments->binder->query, name, "boostBy needs a number, and " QUOTED " is of the type %s",
                 SHOW(attribute->name), TYPE_NAMES[attribute->type.kind]);
  Boost boost = {{ORDER_BY_ATTRIBUTE, .descending = true, .attribute = attribute}, .percent = next_percent(arguments)};
  const Node *given = arguments->next;
  Rounded half = next_number(arguments, attribute->type, attribute->name);
  if (half.floor + half.inexact <= 0)
    reject_argument(arguments, given, "a value above 0, which gives half of the boost");
  boost.half = (int64_t)MIN(half.floor + half.inexact, MAX_BOOSTING_VALUE);
  return boost;
}

// One whose filters have all dropped out is removed.
static void bind_boosts(Arguments *arguments, Ordering *relevance) {
  static const char expected[] = "boost() or boostBy()";
  Binder *binder = arguments->binder;
  while (arguments_left(arguments)) {
    const Node *constraint = next_constraint(arguments, expected);
    Arguments inner = arguments_of(binder, constraint);
    Boost boost = {.by = {.kind = ORDER_BY_FILTER}};
    if (constraint->keyword == KW_BOOST_BY) {
      boost = bind_boost_by(&inner);
    } else if (constraint->keyword == KW_BOOST) {
      boost.percent = next_percent(&inner);
      boost.by.filter = bind_all_filters(&inner, NULL);
    } else {
      reject_argument(arguments, constraint, expected);
    }
    arguments_end(&inner);
    if (relevance->boosts.count == MAX_BOOSTS)
      query_reject_over_limit(binder->query, constraint, "relevance takes %d boosts at most", MAX_BOOSTS);
    if (boost.by.filter || boost.by.attribute) *PUSH(binder->arena, relevance->boosts) = boost;
  }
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
      bind_boosts(arguments, ordering);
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
