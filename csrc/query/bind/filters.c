// Binds the constraints that may stand anywhere in a filter. Each gives NULL if it is empty, and so drops out.
#include "base/limits.h"
#include "model/offer.h"
#include "model/publishing.h"
#include "query/bind/binder.h"

static noreturn void reject_misplaced(Binder *binder, const Node *constraint) {
  query_reject(binder->query, constraint, "%s must be reached from filterBy through 'and' only",
               keyword_name(constraint->keyword));
}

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

static Type price_type(const Arguments *arguments) {
  return schema_price_type(arguments->binder->plan->schema);
}

static const Filter *offer_within(Arguments *arguments, Interval amounts) {
  need_prices(arguments->binder, arguments->constraint);
  arguments->binder->price_tests++;
  return filter_offer(arguments->binder->arena, amounts);
}

static const Filter *bind_price_between(Arguments *arguments) {
  Bounds bounds = next_bounds(arguments, price_type(arguments), TEXT(""));
  return offer_within(arguments, interval_between(bounds.low, bounds.high));
}

static const Filter *bind_price_above(Arguments *arguments) {
  return offer_within(arguments, interval_above(next_number(arguments, price_type(arguments), TEXT(""))));
}

static const Filter *bind_price_below(Arguments *arguments) {
  return offer_within(arguments, interval_below(next_number(arguments, price_type(arguments), TEXT(""))));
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

#define BINDER(constant, name, class, function) [KW_##constant] = (function),
static const Filter *(*const BINDERS[KEYWORD_COUNT])(Arguments *) = {ENTITY_FILTERS(BINDER)};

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
  if (!BINDERS[constraint->keyword]) reject_argument(parent, constraint, "a filter");
  return BINDERS[constraint->keyword](arguments);
}

const Filter *bind_filter(Arguments *parent, const Field *reference) {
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

// An entityHaving is a small query of its own on the referenced type, which is answered before the rest.
static Plan *plan_for_all(Binder *binder, const Node *constraint, Text type) {
  Plan *plan = NEW(binder->arena, Plan);
  plan->query = binder->query;
  plan->schema = schemas_find(binder->schemas, type);
  if (!plan->schema)
    query_reject(binder->query, constraint,
                 "entityHaving needs the entities of " QUOTED ", and the catalog has no such type", SHOW(type));
  plan->fixed_amounts = plan->amounts = ALL_NUMBERS;
  plan->paging = (Paging){.is_strip = true, .limit = MAX_SAFE_INTEGER};
  *PUSH(binder->arena, plan->order) = (Ordering){.kind = ORDER_BY_KEY};
  return plan;
}

void bind_having(Binder *binder, const Node *constraint, Text type, Numbers *havings) {
  Binder inner = *binder;
  inner.plan = plan_for_all(binder, constraint, type);
  inner.filtered = inner.plan->schema;
  inner.in_having = true;
  Arguments arguments = arguments_of(&inner, constraint);
  const Filter *filter = bind_all_filters(&arguments, NULL);
  binder->needs_language = inner.needs_language;
  if (!filter) {
    refuse_dropping(binder, constraint);
    return;
  }
  const Field *publisher = binder->whole->with_unpublished ? NULL : schema_publisher(inner.filtered);
  filter = filter_pair(binder->arena, FILTER_AND, filter_among_published(binder->arena, filter, publisher),
                       filter_published(binder->arena, publisher));
  Plan *plan = binder->plan;
  if (plan->havings.count == MAX_ENTITY_HAVING)
    query_reject_over_limit(binder->query, constraint, "a query may have %d entityHaving at most", MAX_ENTITY_HAVING);
  *PUSH(binder->arena, *havings) = (int64_t)plan->havings.count;
  *PUSH(binder->arena, plan->havings) = (Having){inner.plan, filter};
}

void next_named_keys(Arguments *arguments, Text type, Numbers *keys, Numbers *havings) {
  while (next_is_value(arguments) || next_is_constraint(arguments, KW_ENTITY_HAVING)) {
    if (next_is_value(arguments)) {
      Numbers listed = next_keys(arguments);
      EACH(key, listed) *PUSH(arguments->binder->arena, *keys) = *key;
    } else {
      bind_having(arguments->binder, arguments->next++, type, havings);
    }
  }
}
