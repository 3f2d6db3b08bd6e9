#include "cluster/read/cluster_reader.h"

#include "base/decimal.h"
#include "base/output.h"
#include "cluster/read/translate_offer.h"

enum { SAMPLE = 3000, MAX_SAMPLED_PAGE = 1000 }; // documents of each shard; hits up to the page's end

static Page distinct_page(ClusterReader *reader, Scope *scope, const Orderings *order) {
  Arena *arena = reader->source.arena;
  Paging paging = reader->source.plan->paging;
  Buffer parameters = {.arena = arena};
  dsl(&parameters, "'offset':%d,'limit':%d", MIN(paging.offset, INT32_MAX), MIN(paging.limit, INT32_MAX));
  write_distinct(&reader->translator, &parameters, scope, order);
  const Json *result = ask_scripts(reader, scope, "distinct", buffer_view(&parameters));
  Page page = {.total = result ? member_integer(result, "total") : 0};
  EACH_CHILD(pk, json_get(result, "keys")) {
    int64_t key = reply_integer(pk);
    *PUSH(arena, page.keys) = key;
  }
  return page;
}

typedef struct {
  int64_t from, size;
  Text after; // the sort values of the hit before; only the first search, which has none, counts the total
  bool with_records, with_matches;
  bool is_sample;         // it may stop after SAMPLE documents
  const Interval *prices; // that all its hits are known to sell for; it then counts no total
} Stretch;

static const Json *ask_stretch(ClusterReader *reader, Scope *scope, const Orderings *order, Stretch stretch) {
  Buffer search = {.arena = reader->source.arena};
  dsl(&search, "{'from':%d,'size':%d,'query':", stretch.from, stretch.size);
  if (stretch.prices) {
    dsl(&search, "{'bool':{'filter':[%j", query_of_scope(reader, scope));
    write_possible_offer(&search, &reader->source.plan->prices, *stretch.prices);
    dsl(&search, "]}}");
  } else {
    dsl(&search, "%j", query_of_scope(reader, scope));
  }
  if (stretch.is_sample) dsl(&search, "'terminate_after':%d", (int64_t)SAMPLE);
  // Doc values spare the node unpacking and parsing each hit's source.
  dsl(&search, NO_STORED_FIELDS);
  if (stretch.with_records) dsl(&search, "'docvalue_fields':['body']");
  if (stretch.with_matches) write_matches_field(reader, &search, scope);
  if (stretch.size) translate_order(&reader->translator, &search, scope, order);
  if (stretch.after.size) dsl(&search, "'search_after':%j", stretch.after);
  dsl(&search, "'track_total_hits':%s}", stretch.after.size || stretch.prices ? "false" : "true");
  return exchange_search(&reader->translator.view->exchange, buffer_view(&search));
}

static void take_hits(ClusterReader *reader, Scope *scope, const Orderings *order, const Json *hits, int64_t skipped,
                      Stretch stretch, Page *page) {
  Arena *arena = reader->source.arena;
  EACH_CHILD(hit, hits) {
    if (skipped-- > 0) continue;
    const Json *value = reply_member(hit, "sort")->first;
    for (size_t before = position_of_key(&reader->translator, order); before && value; before--) value = value->next;
    int64_t pk = reply_integer(value);
    *PUSH(arena, page->keys) = pk;
    if (stretch.with_records)
      keep_record(reader, reader->source.plan->schema, (int32_t)pk,
                  record_of_body(arena, reply_member(reply_member(hit, "fields"), "body")->first));
    if (stretch.with_matches) keep_matches(reader, scope, (int32_t)pk, hit);
  }
}

// Sorting by price runs a script on each match. So where there are many, a sample of them is sorted first. The real
// page ends no later than the sample's, and ranges find the few documents that can come before that. Sets `counted` to
// the reply that has the total.
static const Json *ask_first_stretch(ClusterReader *reader, Scope *scope, const Orderings *order, Stretch stretch,
                                     const Json **counted) {
  const ClusterType *type = reader->translator.type;
  stretch.is_sample = order->items->kind == ORDER_BY_PRICE && !type->wide_prices && type->count > 2 * (int64_t)SAMPLE &&
                      stretch.size && stretch.from + stretch.size <= MAX_SAMPLED_PAGE;
  const Json *reply = *counted = ask_stretch(reader, scope, order, stretch), *hits = reply_hits(reply);
  const Json *has_stopped = json_get(reply, "terminated_early");
  if (!stretch.is_sample || !has_stopped || has_stopped->kind == JSON_FALSE) return reply;

  stretch.is_sample = false;
  const Json *last = hits && hits->count == stretch.size ? reply_member(hits->last, "sort")->first : NULL;
  Rounded price;
  if (!last || !decimal_parse(last->text, 0, &price) || !fits_64_bits(price.floor)) // it has none
    return *counted = ask_stretch(reader, scope, order, stretch);
  Interval prices = reader->source.plan->amounts;
  *(order->items->descending ? &prices.low : &prices.high) = (int64_t)price.floor;
  stretch.prices = &prices;
  *counted = ask_stretch(reader, scope, order, (Stretch){0});
  reply = ask_stretch(reader, scope, order, stretch);
  return *counted ? reply : NULL;
}

// A search reaches MAX_HITS deep. Past that, each goes on after the last hit of the one before.
static Page plain_page(ClusterReader *reader, Scope *scope, const Orderings *order) {
  Source *source = &reader->source;
  const Plan *plan = source->plan;
  int64_t stored = reader->translator.type->count;
  int64_t first = MIN(plan->paging.offset, stored), end = first + MIN(plan->paging.limit, stored - first);
  if (first == end) first = end = 0;

  MapEntry *total = map_entry(source->arena, &reader->totals, query_of_scope(reader, scope));
  Stretch stretch = {.from = MIN(first, MAX_HITS - 1)};
  stretch.with_records =
      (plan->content.body || plan->parents.count) && end <= MAX_HITS && end - first <= RECORDS_IN_A_SEARCH;
  stretch.with_matches = stretch.with_records && end && needs_matches(reader, scope);
  Page page = {0};
  for (int64_t at = stretch.from;; at += stretch.size, stretch.from = 0) {
    stretch.size = MIN(end - at, MAX_HITS - stretch.from);
    const Json *counted = NULL;
    const Json *reply = stretch.after.size ? ask_stretch(reader, scope, order, stretch)
                                           : ask_first_stretch(reader, scope, order, stretch, &counted);
    const Json *hits = reply_hits(reply);
    if (!reply) return page;
    if (!stretch.after.size) {
      page.total = member_integer(reply_member(reply_member(counted, "hits"), "total"), "value");
      total->number = (size_t)page.total;
      end = MIN(end, page.total);
    }
    if ((hits ? hits->count : 0) != MAX(MIN(stretch.size, end - at), 0))
      fail(UNAVAILABLE, "the reply lacks some of its hits");
    take_hits(reader, scope, order, hits, first - at, stretch, &page);
    if (!hits || at + stretch.size >= end || first >= end) return page;
    stretch.after = json_encode(source->arena, reply_member(hits->last, "sort"));
  }
}

Page cluster_page(Source *source, Scope *scope, const Orderings *order) {
  ClusterReader *reader = (ClusterReader *)source;
  Page page = (source->plan->distinct.count ? distinct_page : plain_page)(reader, scope, order);
  // Where the hits did not bring them, they are to come with the records.
  if (needs_matches(reader, scope))
    EACH(pk, page.keys) want_matches(reader, scope, (int32_t)*pk);
  return page;
}

// The place is the sort values of the last hit, or empty after a reply that was not full.
Numbers cluster_walk(Source *source, Scope *scope, const Orderings *order, Place *place) {
  ClusterReader *reader = (ClusterReader *)source;
  Buffer *after = place->memo;
  Page page = {0};
  if (after && !after->size) return page.keys;
  Stretch stretch = {.size = MAX_HITS, .after = after ? buffer_view(after) : (Text){0}};
  const Json *hits = reply_hits(ask_stretch(reader, scope, order, stretch));
  exchange_wait(&reader->translator.view->exchange);
  take_hits(reader, scope, order, hits, 0, stretch, &page);
  if (!after) after = place->memo = arena_copy(place->arena, &(Buffer){.arena = place->arena}, sizeof(Buffer));
  after->size = 0;
  if (hits && hits->count == MAX_HITS) buffer_text(after, json_encode(source->arena, reply_member(hits->last, "sort")));
  return page.keys;
}
