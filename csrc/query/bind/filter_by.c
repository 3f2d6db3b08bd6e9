// Sorts the constraints of filterBy into the context, the fixed filter, the user's, and the facet selection.
#include "query/bind/binder.h"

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
