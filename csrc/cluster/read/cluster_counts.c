#include "cluster/read/cluster_reader.h"

static const void *make_facet_lists(Arena *arena, void *context) {
  ClusterReader *reader = context;
  Arena *scratch = reader->source.arena;
  View *view = reader->translator.view;
  Buffer query = {.arena = scratch};
  view_write_visible(view, &query, reader->translator.type, view->commit);
  Buckets buckets;
  lookup_buckets(view, scratch, buffer_view(&query), FACET_TERMS, &buckets);
  exchange_wait(&view->exchange);

  Map *lists = NEW(arena, Map);
  EACH(bucket, buckets) {
    MapEntry *entry = map_number_entry(arena, lists, (uint64_t)take_decimal(&bucket->term));
    if (!entry->pointer) entry->pointer = NEW(arena, Facets);
    Facet facet = {.pk = (int32_t)take_decimal(&bucket->term)};
    facet.group = (int32_t)take_decimal(&bucket->term);
    *PUSH(arena, *(Facets *)entry->pointer) = facet;
  }
  EACH_ENTRY(entry, *lists) entry->pointer = facet_list_new(arena, *(Facets *)entry->pointer);
  return lists;
}

const FacetList *cluster_facets(Source *source, const Field *reference) {
  ClusterReader *reader = (ClusterReader *)source;
  const ClusterType *type = reader->translator.type;
  if (!reader->facet_lists)
    reader->facet_lists =
        cache_get(reader->translator.view->cache, source->arena, join_texts(source->arena, TEXT("facets "), type->name),
                  type->facet_stamp, make_facet_lists, reader);
  const FacetList *list = map_pointer(map_find_number(reader->facet_lists, reference->id));
  return list ? list : facet_list_new(source->arena, (Facets){0});
}

const uint32_t *cluster_count_facets(Source *source, Scope *scope, const Field *reference, FacetHolders holders) {
  ClusterReader *reader = (ClusterReader *)source;
  (void)holders;
  const FacetList *list = cluster_facets(source, reference);
  uint32_t *counts = NEW_ARRAY(source->arena, uint32_t, list->facets.count);
  if (!list->facets.count) return counts;
  Buckets buckets;
  if (!lookup_buckets(reader->translator.view, source->arena, query_of_scope(reader, scope), FACET_TERMS, &buckets)) {
    // As if every facet were there, so that the rehearsal asks for the impact of each.
    for (size_t i = 0; i < list->facets.count; i++) counts[i] = 1;
    return counts;
  }
  EACH(bucket, buckets) {
    if (take_decimal(&bucket->term) != reference->id) continue;
    uint32_t position = key_index_find(&list->index, take_decimal(&bucket->term));
    if (position == NO_POSITION) fail(UNAVAILABLE, "the reply counts a facet that is not in use");
    counts[position] = (uint32_t)bucket->count;
  }
  return counts;
}

// An entity counts once in a subtree, so the cluster counts each combination of nodes that entities have.
void cluster_count_nodes(Source *source, Scope *scope, const Field *reference, NodeTally *tally) {
  ClusterReader *reader = (ClusterReader *)source;
  Buffer terms = {.arena = source->arena};
  if (reference) {
    dsl(&terms, "'value_type':'string','script':");
    view_open_script(reader->translator.view, &terms, "targets");
    dsl(&terms, "'id':%d}}", (int64_t)reference->id);
  } else {
    dsl(&terms, "'field':'pk'");
  }
  Buckets buckets;
  if (!lookup_buckets(reader->translator.view, source->arena, query_of_scope(reader, scope), buffer_view(&terms),
                      &buckets))
    return;
  Numbers keys = {0};
  EACH(bucket, buckets) {
    for (keys.count = 0; bucket->term.size;) {
      int64_t pk = take_decimal(&bucket->term);
      *PUSH(source->arena, keys) = pk;
    }
    tally_several(tally, keys.items, keys.count, (int32_t)bucket->count);
  }
}

Histogram cluster_histogram(Source *source, Scope *scope, HistogramRequest request) {
  ClusterReader *reader = (ClusterReader *)source;
  const Plan *plan = source->plan;
  if (request.equal_counts) refuse_on_cluster("EQUAL_COUNTS");
  Buffer parameters = {.arena = source->arena};
  dsl(&parameters, "'buckets':%d", request.buckets);
  if (request.attribute) {
    Slot slot = attribute_slot(source->arena, NULL, request.attribute, plan->language);
    dsl(&parameters, "'field':'a%d','tag':%t", slot.field, slot.tag);
  } else {
    dsl(&parameters, "'low':%d,'high':%d", plan->fixed_amounts.low, plan->fixed_amounts.high);
    if (request.all_offers) dsl(&parameters, "'all_offers':true");
    write_price_context(&reader->translator, &parameters);
  }
  const Json *result = ask_scripts(reader, scope, "histogram", buffer_view(&parameters));
  if (!json_get(result, "counts")) return histogram_new(source->arena, NO_NUMBERS, request.buckets);
  Histogram histogram = histogram_new(
      source->arena, (Interval){member_integer(result, "low"), member_integer(result, "high")}, request.buckets);
  const Json *counts = reply_member(result, "counts");
  if (counts->count != histogram.counts.count) fail(UNAVAILABLE, "the reply has other buckets than were asked for");
  int64_t *next = histogram.counts.items;
  EACH_CHILD(count, counts) *next++ = reply_integer(count);
  return histogram;
}
