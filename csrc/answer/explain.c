#include "answer/explain.h"

#include "answer/resolution.h"
#include "answer/warnings.h"
#include "query/describe.h"
#include "search/account.h"

#include <inttypes.h>

static Scope *explain_stage(Source *source, Buffer *out, Scope *scope, const char *title, const Filter *filter) {
  if (filter_is_everything(filter)) return scope;
  scope = scope_narrow(source->arena, scope, filter);
  buffer_format(out, "%s leaves %" PRId64 ":\n", title, source->count(source, scope));
  describe_filter(out, source->plan, filter, 1);
  return scope;
}

// By the same query with them in it, which may read a search text otherwise.
static void explain_unpublished(Source *source, Buffer *out, Scope *result) {
  Arena *arena = source->arena;
  if (!source->plan->publisher) return;
  Plan *plan = arena_copy(arena, source->plan, sizeof *plan);
  plan->publisher = NULL;
  Source *with_all = source->about(source, plan);
  Resolution resolution = resolve_plan(with_all);
  int64_t all =
      with_all->count(with_all, scope_narrow(arena, NULL, resolution_filter(arena, &resolution, resolution.fixed)));
  int64_t left_out = all - source->count(source, result);
  if (left_out > 0) buffer_format(out, "unpublished: %" PRId64 " left out; withUnpublished() shows them\n", left_out);
}

static bool filters_by_price(const Plan *plan) {
  EACH(filter, plan->fixed)
    if ((*filter)->kind == FILTER_PRICED) return true;
  return false;
}

static void explain_prices(Buffer *out, const PriceContext *prices) {
  buffer_format(out, "prices: %s tax", prices->without_tax ? "without" : "with");
  if (prices->currency.size) buffer_format(out, ", in %.*s", SHOW(prices->currency));
  const char *first = prices->lowest ? ", the lowest from " : ", from ", *next = prices->lowest ? " and " : " else ";
  EACH(list, prices->lists) buffer_format(out, "%s" QUOTED, list == prices->lists.items ? first : next, SHOW(*list));
  EACH(list, prices->reference_lists)
    buffer_format(out, "%s" QUOTED, list == prices->reference_lists.items ? ", compared with " : " else ", SHOW(*list));
  if (prices->has_moment) {
    Value moment = {.point = {.number = prices->moment}};
    Text shown = value_show(out->arena, (Type){TYPE_DATETIME, 0}, &moment);
    buffer_format(out, ", valid at %.*s", SHOW(shown));
  } else {
    buffer_text(out, TEXT(", of any time"));
  }
  buffer_byte(out, '\n');
}

static void explain_boost(Buffer *out, const Plan *plan, const Boost *boost) {
  buffer_format(out, "points change by %s%" PRId64 "%% ", boost->by.filter ? "" : "up to ", boost->percent);
  if (boost->by.filter) {
    buffer_text(out, TEXT("for:\n"));
    describe_filter(out, plan, boost->by.filter, 1);
  } else {
    Text half = value_show(out->arena, boost->by.attribute->type, &(Value){.point = {.number = boost->half}});
    buffer_format(out, "with %.*s, by half of that at %.*s\n", SHOW(boost->by.attribute->name), SHOW(half));
  }
}

static void explain_order(Buffer *out, const Plan *plan, const Orderings *order) {
  static const char *const names[] = {[ORDER_BY_KEY] = "key",
                                      [ORDER_BY_PRICE] = "price",
                                      [ORDER_BY_DISCOUNT] = "discount",
                                      [ORDER_BY_FILTER] = "those that pass a filter",
                                      [ORDER_BY_PLACE] = "the listed keys",
                                      [ORDER_BY_RELEVANCE] = "relevance",
                                      [ORDER_AT_RANDOM] = "random"};
  EACH(ordering, *order) {
    buffer_text(out, ordering == order->items ? TEXT("order: ") : TEXT(", then "));
    if (ordering->reference) buffer_format(out, "%.*s.", SHOW(ordering->reference->name));
    bool counts_words = ordering->kind == ORDER_BY_RELEVANCE && !ordering->signals.count;
    buffer_text(out, ordering->attribute ? ordering->attribute->name
                                         : text_of(counts_words ? "the number of words" : names[ordering->kind]));
    if (ordering->descending) buffer_text(out, TEXT(" descending"));
  }
  EACH(attribute, plan->distinct)
    buffer_format(out, "%s%.*s", attribute == plan->distinct.items ? "\ndistinct: " : ", ", SHOW((*attribute)->name));
  buffer_format(out, "\nrecords: %" PRId64 " from offset %" PRId64 "\n", plan->paging.limit, plan->paging.offset);
  EACH(ordering, *order) {
    EACH(boost, ordering->boosts) explain_boost(out, plan, boost);
    if (!ordering->filter) continue;
    buffer_format(out, "ordering %td puts first:\n", ordering - order->items + 1);
    describe_filter(out, plan, ordering->filter, 1);
  }
}

static void explain_havings(Buffer *out, const Plan *plan) {
  EACH(having, plan->havings) {
    buffer_format(out, "first, the keys of each %.*s with:\n", SHOW(having->plan->schema->name));
    describe_filter(out, having->plan, having->filter, 1);
  }
}

static bool summarized_alike(const SummarizedReference *a, const SummarizedReference *b) {
  return a->refined == b->refined && a->impact == b->impact && a->drops_zeros == b->drops_zeros && a->top == b->top;
}

static void explain_summary(Buffer *out, const SummaryRequest *summary) {
  bool all_alike = true;
  EACH(request, *summary) all_alike &= summarized_alike(request, summary->items);
  EACH(request, *summary) {
    buffer_format(out, "also: %sfacet counts", request->refined ? "refined " : "");
    if (!all_alike) buffer_format(out, " of %.*s", SHOW(request->reference->name));
    if (request->impact) buffer_text(out, TEXT(" with impact"));
    if (request->drops_zeros) buffer_text(out, TEXT(", without zeros"));
    if (request->top < MAX_SAFE_INTEGER) buffer_format(out, ", the first %" PRId64 " of each group", request->top);
    buffer_byte(out, '\n');
    if (all_alike) return;
  }
}

static void explain_extras(Buffer *out, const Plan *plan) {
  if (plan->facet_summary) explain_summary(out, plan->facet_summary);
  EACH(request, plan->counts) buffer_format(out, "also: the count " QUOTED "\n", SHOW(request->name));
  EACH(request, plan->value_counts)
    buffer_format(out, "also: counts of the values of %.*s\n", SHOW(request->attribute->name));
  EACH(request, plan->attribute_histograms)
    buffer_format(out, "also: histogram of %.*s in %" PRId64 " buckets\n", SHOW(request->attribute->name),
                  request->buckets);
  if (plan->price_histogram.buckets)
    buffer_format(out, "also: histogram of %s in %" PRId64 " buckets\n",
                  plan->price_histogram.all_offers ? "all offers" : "prices", plan->price_histogram.buckets);
  EACH(request, plan->statistics)
    buffer_format(out, "also: counts in the %.*s tree\n", SHOW(tree_request_name(request)));
  EACH(request, plan->parents) buffer_format(out, "also: paths in the %.*s tree\n", SHOW(tree_request_name(request)));
}

static void explain_ranks(Source *source, Buffer *out, Scope *result, const Resolution *resolution) {
  enum { EXPLAINED_RECORDS = 5 };
  Page page = source->page(source, result, &resolution->order);
  for (size_t i = 0; i < MIN(page.keys.count, EXPLAINED_RECORDS); i++) {
    const Entity *entity = source_entity(source, source->plan->schema, (int32_t)page.keys.items[i], ALL_PARTS);
    if (entity) account_of_entity(resolution->searching, out, entity);
  }
}

Text explain_plan(Source *source) {
  Arena *arena = source->arena;
  const Plan *plan = source->plan;
  Resolution resolution = resolve_plan(source);
  Buffer out = {.arena = arena};
  Scope *scope = scope_narrow(arena, NULL, filter_new(arena, FILTER_AND));
  buffer_format(&out, "%.*s: %" PRId64 " stored\n", SHOW(plan->schema->name), source->count(source, scope));
  explain_havings(&out, plan);
  if (filters_by_price(plan)) explain_prices(&out, &plan->prices);
  if (plan->search) account_of_text(resolution.searching, &out);
  scope = explain_stage(source, &out, scope, "the filter", resolution.fixed);
  scope = explain_stage(source, &out, scope, "the user filter", filter_join(arena, FILTER_AND, &resolution.user));
  scope = explain_stage(source, &out, scope, "the facet selection", resolution.selected);
  explain_unpublished(source, &out, scope);
  explain_order(&out, plan, &resolution.order);
  if (plan->search) explain_ranks(source, &out, scope, &resolution);
  explain_extras(&out, plan);
  warnings_describe(source, &out);
  return buffer_view(&out);
}
