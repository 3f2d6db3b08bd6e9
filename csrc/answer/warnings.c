#include "answer/warnings.h"

enum { MAX_CHECKED_LISTS = 32 };

// Whether any entity of the type passes a filter on prices, in that context.
static bool is_met_in(Source *source, PriceContext prices, Filter filter) {
  Arena *arena = source->arena;
  Plan *plan = NEW(arena, Plan);
  *plan = (Plan){.query = source->plan->query, .schema = source->plan->schema, .prices = prices};
  Source *other = source->about(source, plan);
  return other->count(other, scope_narrow(arena, NULL, arena_copy(arena, &filter, sizeof filter))) > 0;
}

static PriceContext context_of_list(Arena *arena, Text *list) {
  PriceContext prices = {.has_lists = true, .lists = {list, 1, 1}};
  map_entry(arena, &prices.list_ranks, *list)->number = 1;
  return prices;
}

void warnings_describe(Source *source, Buffer *out) {
  const Plan *plan = source->plan;
  const PriceContext *prices = &plan->prices;
  Text type = plan->schema->name;
  Filter priced = {.kind = FILTER_PRICED};
  if (prices->currency.size && !is_met_in(source, (PriceContext){.currency = prices->currency}, priced))
    buffer_format(out, "note: no %.*s has a sellable price in %.*s\n", SHOW(type), SHOW(prices->currency));
  for (size_t i = 0; i < MIN(prices->lists.count, (size_t)MAX_CHECKED_LISTS); i++)
    if (!is_met_in(source, context_of_list(source->arena, &prices->lists.items[i]), priced))
      buffer_format(out, "note: no %.*s has a sellable price in the list " QUOTED "\n", SHOW(type),
                    SHOW(prices->lists.items[i]));
  if (prices->reference_lists.count &&
      !is_met_in(source, *prices, (Filter){FILTER_DISCOUNT, .amounts = {0, INT64_MAX}}))
    buffer_format(out, "note: no %.*s has a reference price above its offer\n", SHOW(type));
}
