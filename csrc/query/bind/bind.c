#include "query/bind/bind.h"

#include "query/bind/binder.h"

#include <time.h>

enum { DEFAULT_PAGE_SIZE = 20 };

static void find_parts(Binder *binder, const Node *parts[KEYWORD_COUNT]) {
  static const char expected[] = "entities(), filterBy(), orderBy() or require()";
  const Node *root = &binder->query->root;
  if (root->keyword != KW_QUERY)
    query_reject(binder->query, root, "expected query(...), got %s(...)", keyword_name(root->keyword));
  for (Arguments arguments = arguments_of(binder, root); arguments_left(&arguments);) {
    const Node *part = next_constraint(&arguments, expected);
    if (keyword_class(part->keyword) != QUERY_PART) reject_argument(&arguments, part, expected);
    bind_once(binder, part);
    parts[part->keyword] = part;
  }
  if (!parts[KW_ENTITIES]) query_reject(binder->query, root, "the query lacks entities('type')");
}

static void check_context(Binder *binder) {
  if (binder->needs_language && !binder->plan->names_language)
    query_reject(binder->query, binder->needs_language,
                 "the attribute " QUOTED " is localized, so filterBy needs a language()",
                 SHOW(binder->needs_language->text));
  if (binder->needs_prices && !price_context_sells(&binder->plan->prices))
    query_reject(binder->query, binder->needs_prices, "%s needs priceInCurrency() and priceInPriceLists() in filterBy",
                 keyword_name(binder->needs_prices->keyword));
  if (binder->needs_reference_price && !binder->plan->prices.reference_lists.count)
    query_reject(binder->query, binder->needs_reference_price, "%s needs referencePrice() in require",
                 keyword_name(binder->needs_reference_price->keyword));
}

QueryEnvironment query_environment_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (QueryEnvironment){(int64_t)now.tv_sec * 1000, (uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec};
}

static Binder binder_new(Query *query) {
  Plan *plan = NEW(query->arena, Plan);
  plan->query = query;
  plan->fixed_amounts = plan->amounts = ALL_NUMBERS;
  plan->paging = (Paging){.number = 1, .limit = DEFAULT_PAGE_SIZE};
  return (Binder){.arena = query->arena, .query = query, .plan = plan, .whole = plan};
}

static const Node *type_name(Binder *binder, const Node *entities) {
  Arguments arguments = arguments_of(binder, entities);
  const Node *name = next_name(&arguments, "an entity type");
  arguments_end(&arguments);
  return name;
}

static void bind_order_and_requirements(Binder *binder, const Node *parts[KEYWORD_COUNT]) {
  if (parts[KW_ORDER_BY]) bind_order_by(binder, parts[KW_ORDER_BY]);
  if (parts[KW_REQUIRE]) bind_require(binder, parts[KW_REQUIRE]);
}

Plan *query_bind(Query *query, const Schemas *schemas, QueryEnvironment environment, Purpose purpose) {
  Binder binder = binder_new(query);
  Plan *plan = binder.plan;
  binder.schemas = schemas;
  binder.chance = environment.chance;
  plan->now = plan->prices.moment = environment.now;
  plan->prices.has_moment = binder.prices_follow_now = true;
  const Node *parts[KEYWORD_COUNT] = {0};
  find_parts(&binder, parts);
  binder.filtered = plan->schema = bind_type(&binder, type_name(&binder, parts[KW_ENTITIES]));
  plan->language = plan->schema->default_locale;
  plan->with_unpublished = purpose != FOR_SHOPPERS || asks_for_unpublished(parts[KW_REQUIRE]);
  binder.deletes = purpose == FOR_DELETION;
  if (parts[KW_FILTER_BY]) bind_filter_by(&binder, parts[KW_FILTER_BY]);
  binder.deletes = false;
  bind_publisher(&binder);
  bind_order_and_requirements(&binder, parts);
  check_context(&binder);
  if (purpose == FOR_DELETION) bind_deletion(&binder);
  EACH(having, plan->havings) having->plan->language = plan_language(plan, having->plan->schema);
  if (plan->search && !plan->order.count)
    *PUSH(query->arena, plan->order) = (Ordering){.kind = ORDER_BY_RELEVANCE, .descending = true};
  *PUSH(query->arena, plan->order) = (Ordering){.kind = ORDER_BY_KEY};
  return plan;
}

const ForeignPlan *query_bind_foreign(Query *query) {
  Binder binder = binder_new(query);
  const Node *parts[KEYWORD_COUNT] = {0};
  find_parts(&binder, parts);
  binder.foreign = NEW(query->arena, ForeignPlan);
  *binder.foreign = (ForeignPlan){.plan = binder.plan, .index = type_name(&binder, parts[KW_ENTITIES])};
  refuse_what_is_not_offered(&binder, parts[KW_FILTER_BY], "filter");
  refuse_what_is_not_offered(&binder, parts[KW_ORDER_BY], "ordering");
  refuse_what_is_not_offered(&binder, parts[KW_REQUIRE], "requirement");
  if (parts[KW_FILTER_BY]) bind_filter_by(&binder, parts[KW_FILTER_BY]);
  bind_order_and_requirements(&binder, parts);
  return binder.foreign;
}

bool query_has_paging(const Query *query) {
  EACH(part, query->root.arguments)
    EACH(requirement, part->arguments)
      if (requirement->kind == NODE_CONSTRAINT && (requirement->keyword == KW_PAGE || requirement->keyword == KW_STRIP))
        return true;
  return false;
}
