#include "answer/answer.h"

#include "answer/freshness.h"
#include "answer/resolution.h"
#include "facets/histogram.h"
#include "facets/summary.h"
#include "facets/value_counts.h"
#include "hierarchy/parents.h"
#include "hierarchy/statistics.h"
#include "search/report.h"
#include "search/suggestions.h"

typedef struct {
  Source *source;
  Output *out;
  Resolution resolution;
  QueryScopes scopes;
} Answer;

static QueryScopes scopes_of(Source *source, const Resolution *resolution) {
  Arena *arena = source->arena;
  const Plan *plan = source->plan;
  // Where nothing needs the baseline, the back end may take all constraints in the cheapest order.
  if (!plan->facet_summary && !plan->attribute_histograms.count && !plan->price_histogram.buckets &&
      !plan->value_counts.count && !plan->suggests)
    return (QueryScopes){.result = scope_narrow(arena, NULL, resolution_filter(arena, resolution, resolution->fixed))};
  QueryScopes scopes = {.baseline = scope_narrow(arena, NULL, resolution->fixed)};
  scopes.unselected = scope_narrow(arena, scopes.baseline, filter_join(arena, FILTER_AND, &resolution->user));
  scopes.result = scope_narrow(arena, scopes.unselected, resolution->selected);
  return scopes;
}

static void write_paging(Output *out, Paging paging, int64_t total) {
  open_object(out, paging.is_strip ? TEXT("strip") : TEXT("page"));
  if (paging.is_strip) {
    out->integer(out, TEXT("offset"), paging.offset);
    out->integer(out, TEXT("limit"), paging.limit);
  } else {
    out->integer(out, TEXT("number"), paging.number);
    out->integer(out, TEXT("size"), paging.limit);
    out->integer(out, TEXT("last"), paging.limit && total ? (total - 1) / paging.limit + 1 : 1);
  }
  close_object(out);
}

// A slider never narrows itself.
static Scope *slider_scope(const Answer *answer, const Field *attribute) {
  Arena *arena = answer->source->arena;
  const Plan *plan = answer->source->plan;
  Filters others = {0};
  for (size_t i = 0; i < plan->user.count; i++) {
    const UserConstraint *constraint = &plan->user.items[i];
    if (attribute ? constraint->attribute != attribute : !constraint->on_price)
      *PUSH(arena, others) = answer->resolution.user.items[i];
  }
  if (others.count == plan->user.count) return answer->scopes.result;
  *PUSH(arena, others) = answer->resolution.selected;
  return scope_narrow(arena, answer->scopes.baseline, filter_join(arena, FILTER_AND, &others));
}

static void write_histogram(const Answer *answer, Text key, Type type, HistogramRequest request) {
  Histogram histogram = answer->source->histogram(answer->source, slider_scope(answer, request.attribute), request);
  histogram_write(answer->out, key, type, &histogram);
}

static void write_histograms(const Answer *answer) {
  const Plan *plan = answer->source->plan;
  if (plan->attribute_histograms.count) {
    open_object(answer->out, TEXT("attribute_histograms"));
    EACH(request, plan->attribute_histograms)
      write_histogram(answer, request->attribute->name, request->attribute->type, *request);
    close_object(answer->out);
  }
  if (plan->price_histogram.buckets)
    write_histogram(answer, TEXT("price_histogram"), schema_price_type(plan->schema), plan->price_histogram);
}

static void write_value_counts(const Answer *answer) {
  const Plan *plan = answer->source->plan;
  if (!plan->value_counts.count) return;
  open_object(answer->out, TEXT("attribute_counts"));
  EACH(request, plan->value_counts)
    value_counts_write(answer->source, answer->out, slider_scope(answer, request->attribute), request);
  close_object(answer->out);
}

static void write_counts(const Answer *answer) {
  Source *source = answer->source;
  if (!source->plan->counts.count) return;
  open_object(answer->out, TEXT("counts"));
  for (size_t i = 0; i < source->plan->counts.count; i++) {
    Scope *scope = scope_narrow(source->arena, answer->scopes.result, answer->resolution.counts.items[i]);
    answer->out->integer(answer->out, source->plan->counts.items[i].name, source->count(source, scope));
  }
  close_object(answer->out);
}

static Scope *statistics_scope(const Answer *answer, const TreeRequest *request) {
  Arena *arena = answer->source->arena;
  const Resolution *resolution = &answer->resolution;
  if (!request->whole_tree || !resolution->within.tree) return answer->scopes.result;
  return scope_narrow(arena, NULL, resolution_filter(arena, resolution, resolution->fixed_anywhere));
}

static void write_trees(const Answer *answer, const Numbers *page) {
  const Plan *plan = answer->source->plan;
  if (plan->statistics.count) {
    open_object(answer->out, TEXT("hierarchy"));
    EACH(request, plan->statistics)
      statistics_write(answer->source, answer->out, statistics_scope(answer, request), &answer->resolution.within,
                       request);
    close_object(answer->out);
  }
  if (plan->current_node)
    current_node_write(answer->source, answer->out, &answer->resolution.within, plan->current_node);
  if (plan->parents.count) {
    open_object(answer->out, TEXT("parents"));
    EACH(request, plan->parents) parents_write(answer->source, answer->out, page, request);
    close_object(answer->out);
  }
}

static int64_t count_wider(const Answer *answer) {
  Source *source = answer->source;
  if (!answer->resolution.wider) return 0;
  Scope *scope = scope_narrow(source->arena, NULL, answer->resolution.wider);
  if (!source->plan->distinct.count) return source->count(source, scope);
  Ordering *by_key = arena_copy(source->arena, &(Ordering){.kind = ORDER_BY_KEY}, sizeof(Ordering));
  return source->page(source, scope, &(Orderings){by_key, 1, 1}).total;
}

void answer_write(Source *source, Output *out) {
  const Plan *plan = source->plan;
  source->nested_entities = 0;
  source->cached = (CachedContents){0};
  Answer answer = {.source = source, .out = out, .resolution = resolve_plan(source)};
  answer.scopes = scopes_of(source, &answer.resolution);
  Scope *sorted = scope_narrow(source->arena, answer.scopes.result, answer.resolution.sold);
  Page page = source->page(source, sorted, &answer.resolution.order);
  // Both have the same best variants, and a cluster sends those of the page's own scope with it.
  Scope *shown = plan->content.variants == VARIANTS_BEST ? sorted : answer.scopes.result;

  open_object(out, NO_KEY);
  out->integer(out, TEXT("total"), page.total);
  write_paging(out, plan->paging, page.total);
  open_array(out, TEXT("records"), page.keys.count);
  source_write_page(source, out, shown, &page);
  close_array(out);
  if (plan->search)
    report_write(answer.resolution.searching, out, answer.scopes.result, page.total, count_wider(&answer));
  if (plan->suggests) suggestions_write(answer.resolution.searching, out, answer.scopes.baseline, plan->suggestions);
  if (plan->facet_summary) summary_write(source, out, &answer.scopes, &answer.resolution.selection);
  write_counts(&answer);
  write_value_counts(&answer);
  write_histograms(&answer);
  write_trees(&answer, &page.keys);
  if (plan->wants_freshness) freshness_write(source, out);
  close_object(out);
}

Numbers answer_keys(Source *source) {
  Resolution resolution = resolve_plan(source);
  Scope *scope = scope_narrow(source->arena, scopes_of(source, &resolution).result, resolution.sold);
  return source->page(source, scope, &resolution.order).keys;
}
