// entityHaving: a small query of its own on the referenced type, which is answered before the rest.
#include "base/limits.h"
#include "model/publishing.h"
#include "query/bind/binder.h"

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
