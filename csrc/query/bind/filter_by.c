// Sorts the constraints of filterBy into the context, the fixed filter, the user's, and the facet selection.
#include "model/offer.h"
#include "query/bind/binder.h"

static bool is_on_attribute(Keyword keyword) {
  return keyword_class(keyword) == ATTRIBUTE_TEST;
}

static bool sets_context(Keyword keyword) {
  return keyword_class(keyword) == CONTEXT_SETTER;
}

static noreturn void reject_misplaced(Binder *binder, const Node *constraint) {
  query_reject(binder->query, constraint, "%s must be reached from filterBy through 'and' only",
               keyword_name(constraint->keyword));
}

// These give NULL for a constraint that is empty, and so is removed. `reference` is set within a reference's filter.
static const Filter *bind_filter(Arguments *parent, const Field *reference);

static const Filter *bind_children(Arguments *arguments, FilterKind kind, const Field *reference) {
  Filters children = {0};
  while (arguments_left(arguments)) {
    const Filter *child = bind_filter(arguments, reference);
    if (child) *PUSH(arguments->binder->arena, children) = child;
  }
  return children.count ? filter_join(arguments->binder->arena, kind, &children) : NULL;
}

const Filter *bind_all_filters(Arguments *arguments, const Field *reference) {
  return bind_children(arguments, FILTER_AND, reference);
}

// What an empty list of alternatives comes to: it allows nothing, but in the user filter nothing is ticked.
static const Filter *no_alternatives(Binder *binder) {
  return binder->in_user_filter ? NULL : filter_new(binder->arena, FILTER_OR);
}

static const Filter *bind_negation(Arguments *arguments, const Field *reference) {
  Binder *binder = arguments->binder;
  binder->negations++;
  const Filter *child = arguments_left(arguments) ? bind_filter(arguments, reference) : NULL;
  binder->negations--;
  return child ? filter_not(binder->arena, child) : NULL;
}

static const Filter *bind_having_target(Arguments *arguments, const Field *reference) {
  Filter *filter = filter_new(arguments->binder->arena, FILTER_KEYS);
  bind_having(arguments->binder, arguments->constraint, reference->target, &filter->havings);
  arguments->next = arguments->end;
  return filter->havings.count ? filter : NULL;
}

static const Filter *bind_reference_filter(Arguments *arguments) {
  Arena *arena = arguments->binder->arena;
  Filter *filter = filter_new(arena, FILTER_REFERENCE);
  filter->reference = next_reference(arguments);
  const Filter *inner = arguments_left(arguments) ? bind_children(arguments, FILTER_AND, filter->reference)
                                                  : filter_new(arena, FILTER_AND);
  if (!inner) return NULL;
  if (inner->kind == FILTER_KEYS) {
    *filter = (Filter){FILTER_TARGETS, .reference = filter->reference, .keys = inner->keys, .havings = inner->havings};
    return filter;
  }
  *PUSH(arena, filter->children) = inner;
  return filter;
}

static const Filter *bind_facet(Arguments *arguments) {
  Filter *filter = filter_new(arguments->binder->arena, FILTER_FACET);
  filter->reference = next_faceted_reference(arguments);
  next_named_keys(arguments, filter->reference->target, &filter->keys, &filter->havings);
  numbers_make_set(&filter->keys);
  return filter->keys.count || filter->havings.count ? filter : no_alternatives(arguments->binder);
}

static const Filter *bind_subtrees(Arguments *arguments) {
  Filter *filter = filter_new(arguments->binder->arena, FILTER_TARGETS);
  const Node *name = arguments->next;
  filter->reference = next_reference(arguments);
  filter->tree = bind_tree(arguments->binder, name, filter->reference);
  next_named_keys(arguments, filter->reference->target, &filter->keys, &filter->havings);
  return filter->keys.count || filter->havings.count ? filter : no_alternatives(arguments->binder);
}

static Interval next_amounts(Arguments *arguments, Type type) {
  if (arguments->constraint->keyword == KW_PRICE_BETWEEN) {
    Bounds bounds = next_bounds(arguments, type, TEXT(""));
    return interval_between(bounds.low, bounds.high);
  }
  Rounded bound = next_number(arguments, type, TEXT(""));
  return arguments->constraint->keyword == KW_PRICE_ABOVE ? interval_above(bound) : interval_below(bound);
}

static const Filter *bind_price_range(Arguments *arguments) {
  Binder *binder = arguments->binder;
  need_prices(binder, arguments->constraint);
  binder->price_tests++;
  return filter_offer(binder->arena, next_amounts(arguments, schema_price_type(binder->plan->schema)));
}

static const Filter *bind_discount(Arguments *arguments) {
  need_reference_price(arguments->binder, arguments->constraint);
  arguments->binder->price_tests++;
  Rounded least = next_number(arguments, PERCENT, TEXT(""));
  Filter *filter = filter_new(arguments->binder->arena, FILTER_DISCOUNT);
  filter->amounts = interval_between(MAX(least.floor + least.inexact, 0), INT64_MAX);
  return filter;
}

static const Filter *bind_any_variant(Arguments *arguments) {
  Binder *binder = arguments->binder;
  size_t price_tests = binder->price_tests;
  const Filter *child = bind_children(arguments, FILTER_AND, NULL);
  binder->prices_any_variant |= binder->price_tests > price_tests;
  return child ? filter_any_variant(binder->arena, child) : NULL;
}

static const Filter *bind_constraint(const Arguments *parent, Arguments *arguments, const Field *reference) {
  Binder *binder = arguments->binder;
  const Node *constraint = arguments->constraint;
  if (is_on_attribute(constraint->keyword)) return bind_attribute_filter(arguments, reference);
  if (sets_context(constraint->keyword)) reject_misplaced(binder, constraint);
  if (constraint->keyword == KW_SEARCH)
    query_reject(binder->query, constraint,
                 "search must be reached from filterBy through 'and' only, and so stands outside userFilter");
  switch (constraint->keyword) {
    case KW_AND: return bind_children(arguments, FILTER_AND, reference);
    case KW_OR:
      return arguments_left(arguments) ? bind_children(arguments, FILTER_OR, reference) : no_alternatives(binder);
    case KW_NOT: return bind_negation(arguments, reference);
    case KW_USER_FILTER: {
      Binder inner = *binder;
      inner.in_user_filter = true;
      Arguments ticked = arguments_of(&inner, constraint);
      if (bind_children(&ticked, FILTER_AND, reference)) reject_misplaced(binder, constraint);
      arguments->next = arguments->end;
      return NULL;
    }
    case KW_PRIMARY_KEY:
      return binder->foreign ? bind_foreign_ids(arguments) : filter_keys(binder->arena, NULL, next_keys(arguments));
    case KW_ANY_VARIANT:
      if (!reference) return bind_any_variant(arguments);
      break;
    case KW_ES_QUERY:
      if (binder->foreign) return bind_foreign_clause(arguments);
      query_reject(binder->query, constraint, "esQuery works only on the indexes of vitrine.attach, not on a catalog");
    case KW_ENTITY_HAVING:
      if (reference) return bind_having_target(arguments, reference);
      query_reject(binder->query, constraint,
                   "entityHaving stands only in facet, withinHierarchy, excluding, inSubtrees, "
                   "referenceHavingAttribute, facetSummary and inGroups");
    default: break;
  }
  if (binder->in_having) reject_argument(parent, constraint, "a filter on the entity's attributes or key");
  if (reference) reject_argument(parent, constraint, "a filter on the reference's attributes or key");
  switch (constraint->keyword) {
    case KW_REFERENCE_HAVING_ATTRIBUTE: return bind_reference_filter(arguments);
    case KW_FACET: return bind_facet(arguments);
    case KW_IN_SUBTREES: return bind_subtrees(arguments);
    case KW_PRICE_BETWEEN:
    case KW_PRICE_ABOVE:
    case KW_PRICE_BELOW: return bind_price_range(arguments);
    case KW_DISCOUNT_AT_LEAST: return bind_discount(arguments);
    default: reject_argument(parent, constraint, "a filter");
  }
}

static const Filter *bind_filter(Arguments *parent, const Field *reference) {
  Arguments arguments = arguments_of(parent->binder, next_constraint(parent, "a filter"));
  const Filter *filter = bind_constraint(parent, &arguments, reference);
  arguments_end(&arguments);
  Keyword keyword = arguments.constraint->keyword;
  bool names_field =
      keyword == KW_FACET || keyword == KW_IN_SUBTREES || keyword == KW_IN_SET || keyword == KW_EQUALS_IGNORE_CASE;
  if (filter && is_on_attribute(keyword)) note_test_of_publisher(parent->binder, filter);
  if (!filter) refuse_dropping(parent->binder, arguments.constraint);
  if (parent->binder->negations && (names_field || keyword == KW_PRIMARY_KEY || keyword == KW_OR))
    refuse_empty_exception(parent->binder, arguments.constraint, names_field);
  return filter;
}

// The price ranges that narrow the selling price hold on one and the same offer, so they become one filter
// outside the user filter and one within.
static void add_conjunct(Binder *binder, Keyword keyword, const Filter *filter, bool by_user) {
  Plan *plan = binder->plan;
  binder->user_constraints += by_user;
  bool on_price = keyword_class(keyword) == PRICE_RANGE;
  if (on_price) {
    plan->amounts = interval_overlap(plan->amounts, filter->amounts);
    if (!by_user) plan->fixed_amounts = interval_overlap(plan->fixed_amounts, filter->amounts);
    Filter **joined = &binder->narrowing[by_user];
    if (*joined) return;
    filter = *joined = filter_new(binder->arena, FILTER_OFFER);
  }
  if (!by_user)
    *PUSH(binder->arena, plan->fixed) = filter;
  else if (keyword == KW_FACET)
    *PUSH(binder->arena, plan->selection) = filter;
  else
    *PUSH(binder->arena, plan->user) =
        (UserConstraint){filter, is_on_attribute(keyword) ? filter->attribute : NULL, on_price};
}

static void bind_conjuncts(Binder *binder, const Node *parent) {
  bool by_user = binder->in_user_filter;
  if (!parent->arguments.count) refuse_dropping(binder, parent);
  for (Arguments arguments = arguments_of(binder, parent); arguments_left(&arguments);) {
    Arguments here = arguments;
    const Node *constraint = next_constraint(&arguments, "a filter");
    if (constraint->keyword == KW_AND) {
      bind_conjuncts(binder, constraint);
    } else if (constraint->keyword == KW_USER_FILTER && !by_user) {
      size_t before = binder->user_constraints;
      binder->in_user_filter = true;
      bind_conjuncts(binder, constraint);
      binder->in_user_filter = false;
      if (binder->user_constraints > before) bind_once(binder, constraint);
    } else if (constraint->keyword == KW_SEARCH && !by_user) {
      Arguments inner = arguments_of(binder, constraint);
      bind_search(&inner);
    } else if (sets_context(constraint->keyword) && !by_user) {
      Arguments inner = arguments_of(binder, constraint);
      bind_context(&inner);
      arguments_end(&inner);
    } else {
      const Filter *filter = bind_filter(&here, NULL);
      if (filter) add_conjunct(binder, constraint->keyword, filter, by_user);
    }
  }
}

void bind_filter_by(Binder *binder, const Node *filter_by) {
  Plan *plan = binder->plan;
  bind_conjuncts(binder, filter_by);
  if (binder->narrowing[false]) binder->narrowing[false]->amounts = plan->fixed_amounts;
  if (binder->narrowing[true]) binder->narrowing[true]->amounts = plan->amounts;
  if (plan->names_language) *PUSH(binder->arena, plan->fixed) = filter_new(binder->arena, FILTER_LANGUAGE);
  if (!plan->prices.currency.size && !plan->prices.has_lists && !binder->seen[KW_PRICE_VALID_IN]) return;
  if (binder->prices_follow_now) add_clock(binder, (Clock){.schema = plan->schema});
  // Nobody can write anyVariant around this one, so a deletion takes it as said if a test of prices says it.
  const Filter *priced = filter_new(binder->arena, FILTER_PRICED);
  if (binder->deletes && binder->prices_any_variant) priced = filter_any_variant(binder->arena, priced);
  *PUSH(binder->arena, plan->fixed) = priced;
}
