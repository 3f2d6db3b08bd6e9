#include "base/bits.h"
#include "cluster/document/variant_table.h"
#include "cluster/read/cluster_reader.h"

static const void *make_facet_lists(Arena *arena, void *context) {
  ClusterReader *reader = context;
  Arena *scratch = reader->source.arena;
  View *view = reader->translator.view;
  Buffer query = {.arena = scratch};
  view_write_visible(view, &query, reader->translator.type, view->commit);
  Buckets buckets = lookup_named_facets(view, scratch, reader->translator.type, buffer_view(&query));

  Map *lists = NEW(arena, Map), seen = {0};
  EACH(bucket, buckets) {
    if (map_entry(scratch, &seen, bucket->term)->number++) continue;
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

// A script lists the facets that only some variants of a document have, as in the field `targets`. It takes all the
// summary's references, so that they share a search. Empty if none of them varies.
static Text variant_facet_terms(ClusterReader *reader, Scope *scope, FacetHolders holders) {
  Numbers sections = {0};
  EACH(summarized, *reader->source.plan->facet_summary)
    if (summarized->reference->varies && reader->translator.type->has_variants)
      *PUSH(reader->source.arena, sections) = section_key(summarized->reference);
  if (!sections.count) return TEXT("");
  Buffer terms = {.arena = reader->source.arena};
  dsl(&terms, "'value_type':'long','script':");
  view_open_script(reader->translator.view, &terms, "facets");
  dsl(&terms, "'every':%s,'sections':%n", holders == ON_EVERY_VARIANT ? "true" : "false", &sections);
  write_script_needs(&reader->translator, &terms, (ScriptNeeds){.scope = scope});
  dsl(&terms, "}}");
  return buffer_view(&terms);
}

typedef struct {
  ClusterReader *reader;
  const Field *reference;
  const FacetList *list;
  uint64_t *marked;
  uint32_t *counts;
} FacetTally;

static void add_count(const FacetTally *tally, int64_t pk, int64_t count) {
  uint32_t position = key_index_find(&tally->list->index, pk);
  if (position == NO_POSITION) fail(UNAVAILABLE, "the reply counts a facet that is not in use");
  tally->counts[position] += (uint32_t)count;
  (tally->counts[position] ? bit_set : bit_clear)(tally->marked, position);
}

// Adds the terms of `field` with that sign, and those of `other`: a script, or VARIANT_FACET_TERMS. False while
// waiting.
static bool tally_facets(const FacetTally *tally, Text query, Text field, int sign, Text other) {
  Text sources[] = {field, other};
  Buckets buckets[2] = {0};
  if (!lookup_buckets(tally->reader->translator.view, tally->reader->source.arena, query,
                      (Texts){sources, other.size ? 2 : 1, 2}, buckets))
    return false;
  for (size_t i = 0; i < COUNT_OF(buckets); i++)
    EACH(bucket, buckets[i]) {
      int64_t first = take_decimal(&bucket->term);
      int64_t target = bucket->term.size ? (int64_t)((uint64_t)first << 32) | take_decimal(&bucket->term) : first;
      if (target >> 32 == tally->reference->id)
        add_count(tally, target & UINT32_MAX, i ? bucket->count : sign * bucket->count);
    }
  return true;
}

// Where nearly all variants are in the scope, the cluster counts what documents name, and the script only corrects that
// for the few others.
static bool tally_scope(const FacetTally *tally, Scope *scope, FacetHolders holders) {
  ClusterReader *reader = tally->reader;
  Arena *arena = reader->source.arena;
  Text query = query_of_scope(reader, scope), script = variant_facet_terms(reader, scope, holders);
  if (!script.size || holders == ON_EVERY_VARIANT || !scope_seldom_varies(&reader->translator, arena, scope))
    return tally_facets(tally, query, FACET_TERMS, 1, script);
  bool has_named = tally_facets(tally, query, FACET_TERMS, 1, VARIANT_FACET_TERMS);
  Text with_gaps = translate_scope_with_gaps(&reader->translator, arena, scope);
  return (!with_gaps.size || tally_facets(tally, with_gaps, VARIANT_FACET_TERMS, -1, script)) && has_named;
}

// Whether what else is asked depends on which of the reference's facets are there.
static bool leads_further(const Plan *plan, const Field *reference) {
  EACH(it, *plan->facet_summary)
    if (it->reference == reference &&
        (it->impact || it->refined || it->order.count || it->content.entity || it->content.group))
      return true;
  return plan->relations.count;
}

FacetCounts cluster_count_facets(Source *source, Scope *scope, const Field *reference, FacetHolders holders) {
  const FacetList *list = cluster_facets(source, reference);
  size_t facets = list->facets.count;
  uint32_t *counts = NEW_ARRAY(source->arena, uint32_t, facets);
  uint64_t *marked = NEW_ARRAY(source->arena, uint64_t, words_for(facets));
  FacetTally tally = {(ClusterReader *)source, reference, list, marked, counts};
  // While it waits, it answers as if every facet were there, so that the rehearsal asks about each.
  if (facets && !tally_scope(&tally, scope, holders) && leads_further(source->plan, reference))
    for (size_t i = 0; i < facets; i++) {
      counts[i] = 1;
      bit_set(marked, i);
    }
  return (FacetCounts){marked, counts};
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
  Text nodes = buffer_view(&terms);
  if (!lookup_buckets(reader->translator.view, source->arena, query_of_scope(reader, scope), (Texts){&nodes, 1, 1},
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

static Numbers numbers_of(Arena *arena, const Json *list) {
  Numbers numbers = {0};
  EACH_CHILD(item, list) {
    int64_t number = reply_integer(item);
    *PUSH(arena, numbers) = number;
  }
  return numbers;
}

Histogram cluster_histogram(Source *source, Scope *scope, HistogramRequest request) {
  ClusterReader *reader = (ClusterReader *)source;
  const Plan *plan = source->plan;
  Buffer parameters = {.arena = source->arena};
  dsl(&parameters, "'buckets':%d", request.buckets);
  if (request.equal_counts) dsl(&parameters, "'equal_counts':true");
  if (request.attribute) {
    write_attribute_terms(&reader->translator, &parameters, NULL, request.attribute, false);
  } else {
    dsl(&parameters, "'low':%d,'high':%d", plan->fixed_amounts.low, plan->fixed_amounts.high);
    if (request.all_offers) dsl(&parameters, "'all_offers':true");
  }
  if (!request.attribute || request.attribute->varies)
    write_script_needs(&reader->translator, &parameters, (ScriptNeeds){scope, .prices = !request.attribute});
  const Json *result = ask_scripts(reader, scope, "histogram", buffer_view(&parameters));
  if (!json_get(result, "counts")) return histogram_new(source->arena, NO_NUMBERS, request.buckets);
  Interval values = {member_integer(result, "low"), member_integer(result, "high")};
  Histogram histogram = {.values = values, .thresholds = numbers_of(source->arena, json_get(result, "thresholds"))};
  if (!request.equal_counts) histogram = histogram_new(source->arena, values, request.buckets);
  Numbers counts = numbers_of(source->arena, reply_member(result, "counts"));
  if (counts.count != (request.equal_counts ? histogram.thresholds : histogram.counts).count)
    fail(UNAVAILABLE, "the reply has other buckets than were asked for");
  histogram.counts = counts;
  return histogram;
}
