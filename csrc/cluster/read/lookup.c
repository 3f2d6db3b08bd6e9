#include "cluster/read/lookup.h"

#include "base/base64.h"

// Two are under the cluster's limit of 65,535 buckets in a search.
enum { BUCKETS_OF_A_SOURCE = 30000, PARTITION_GROWTH = 4, MAX_PARTITIONS = 4096 };

Record record_of_body(Arena *arena, const Json *body) {
  if (!body) fail(UNAVAILABLE, "the reply lacks a record");
  Text bytes = base64_decode(arena, body->text);
  int64_t version = (int64_t)take_varint(&bytes);
  return (Record){version, bytes};
}

Hit hit_of(Arena *arena, const Json *hit) {
  const Json *source = reply_member(hit, "_source"), *of_older_format = json_get(source, "record");
  return (Hit){member_text(hit, "_id"), (int32_t)member_integer(source, "pk"),
               of_older_format
                   ? (Record){member_integer(source, "version"), base64_decode(arena, of_older_format->text)}
                   : record_of_body(arena, json_get(source, "body"))};
}

static void add_hits(Arena *arena, Hits *hits, const Json *found) {
  EACH_CHILD(hit, found) {
    Hit decoded = hit_of(arena, hit);
    *PUSH(arena, *hits) = decoded;
  }
}

static Buffer open_search(Lookup lookup, int64_t size) {
  Buffer search = {.arena = lookup.arena};
  dsl(&search, "{'size':%d,'track_total_hits':false," RECORD_FIELDS ",'query':{'bool':{'filter':[", size);
  view_write_visible(lookup.view, &search, lookup.type, lookup.commit);
  return search;
}

Hits lookup_hits(Lookup lookup, const char *field, const Numbers *values) {
  Hits hits = {0};
  for (size_t first = 0; first < values->count; first += RECORDS_IN_A_SEARCH) {
    Numbers some = {values->items + first, MIN(values->count - first, RECORDS_IN_A_SEARCH), 0};
    Buffer search = open_search(lookup, 2 * (int64_t)some.count); // room for hashes that collide
    dsl(&search, "{'terms':{'%s':%n}}]}}}", field, &some);
    add_hits(lookup.arena, &hits, reply_hits(exchange_search(&lookup.view->exchange, buffer_view(&search))));
  }
  return hits;
}

static const Json *page_after(Lookup lookup, int64_t last) {
  Buffer search = open_search(lookup, RECORDS_IN_A_SEARCH);
  dsl(&search, "{'range':{'pk':{'gt':%d}}}]}},'sort':['pk']}", last);
  const Json *page = reply_hits(exchange_search(&lookup.view->exchange, buffer_view(&search)));
  exchange_wait(&lookup.view->exchange);
  return page;
}

Hits lookup_all(Lookup lookup) {
  VECTOR(const Json *) pages = {0};
  for (int64_t last = 0;;) {
    const Json *page = page_after(lookup, last);
    *PUSH(lookup.arena, pages) = page;
    if (!page || page->count < RECORDS_IN_A_SEARCH) break;
    last = member_integer(reply_member(page->last, "_source"), "pk");
  }
  Hits hits = {0};
  EACH(page, pages) add_hits(lookup.arena, &hits, *page);
  return hits;
}

int64_t lookup_count_up_to(View *view, Arena *arena, Text query, int64_t enough) {
  Buffer search = {.arena = arena};
  dsl(&search, "{'size':0,'track_total_hits':%d,'query':%j}", enough, query);
  const Json *reply = exchange_search(&view->exchange, buffer_view(&search));
  return reply ? member_integer(reply_member(reply_member(reply, "hits"), "total"), "value") : 0;
}

static Text counting_search(Arena *arena, Text query, Texts sources, int64_t partition, int64_t partitions) {
  Buffer search = {.arena = arena};
  dsl(&search, "{'size':0,'track_total_hits':false,'query':%j,'aggs':{", query);
  EACH(source, sources) {
    dsl(&search, "'%d':{'terms':{%j,'size':%d,'shard_size':%d", (int64_t)(source - sources.items), *source,
        (int64_t)BUCKETS_OF_A_SOURCE, (int64_t)BUCKETS_OF_A_SOURCE);
    if (partitions > 1) dsl(&search, "'include':{'partition':%d,'num_partitions':%d}", partition, partitions);
    dsl(&search, "}}");
  }
  dsl(&search, "}}");
  return buffer_view(&search);
}

// Returns whether it has left nothing out.
static bool add_buckets(Arena *arena, Buckets *buckets, const Json *aggregation) {
  const Json *list = reply_member(aggregation, "buckets");
  EACH_CHILD(bucket, list) {
    Bucket counted = {member_text(bucket, "key"), member_integer(bucket, "doc_count")};
    *PUSH(arena, *buckets) = counted;
  }
  return !member_integer(aggregation, "sum_other_doc_count");
}

// A terms aggregation is exact if it leaves nothing out. If it does, the terms are split into more partitions.
bool lookup_buckets(View *view, Arena *arena, Text query, Texts sources, Buckets *buckets) {
  for (int64_t partitions = 1; partitions <= MAX_PARTITIONS; partitions *= PARTITION_GROWTH) {
    bool answered = true, whole = true;
    memset(buckets, 0, sources.count * sizeof *buckets);
    for (int64_t partition = 0; partition < partitions; partition++) {
      const Json *reply =
          exchange_search(&view->exchange, counting_search(arena, query, sources, partition, partitions));
      answered &= reply != NULL;
      for (size_t i = 0; reply && i < sources.count; i++)
        whole &= add_buckets(arena, &buckets[i],
                             reply_member(reply_member(reply, "aggregations"), text_format(arena, "%zu", i)));
    }
    if (!answered || whole) return answered;
  }
  fail(LIMIT, "there are too many different values to count");
}

Buckets lookup_named_facets(View *view, Arena *arena, const ClusterType *type, Text query) {
  Text sources[] = {FACET_TERMS, VARIANT_FACET_TERMS};
  Buckets buckets[2] = {0};
  lookup_buckets(view, arena, query, (Texts){sources, type->has_variants ? 2 : 1, 2}, buckets);
  exchange_wait(&view->exchange);
  EACH(bucket, buckets[1]) *PUSH(arena, buckets[0]) = *bucket;
  return buckets[0];
}

int64_t take_decimal(Text *term) {
  size_t size = 0;
  while (size < term->size && term->data[size] != ' ') size++;
  int64_t number = reply_integer(&(Json){.text = {term->data, size}});
  *term = text_after(*term, MIN(size + 1, term->size));
  return number;
}
