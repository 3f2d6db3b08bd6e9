#include "cluster/read/lookup.h"

#include "base/base64.h"

// Under the cluster's limit of 65,535 buckets, even where each shard has other terms.
enum { BUCKETS_IN_A_SEARCH = 30000, PARTITION_GROWTH = 4, MAX_PARTITIONS = 4096 };

Hit hit_of(Arena *arena, const Json *hit) {
  const Json *source = reply_member(hit, "_source");
  return (Hit){member_text(hit, "_id"),
               (int32_t)member_integer(source, "pk"),
               {member_integer(source, "version"), base64_decode(arena, member_text(source, "record"))}};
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

Hits lookup_after(Lookup lookup, int32_t last) {
  Hits hits = {0};
  add_hits(lookup.arena, &hits, page_after(lookup, last));
  return hits;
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

// A terms aggregation is exact if it leaves nothing out. If it does, the terms are split into more partitions.
bool lookup_buckets(View *view, Arena *arena, Text query, Text source, Buckets *buckets) {
  for (int64_t partitions = 1; partitions <= MAX_PARTITIONS; partitions *= PARTITION_GROWTH) {
    bool answered = true, whole = true;
    *buckets = (Buckets){0};
    for (int64_t partition = 0; partition < partitions; partition++) {
      Buffer search = {.arena = arena};
      dsl(&search,
          "{'size':0,'track_total_hits':false,'query':%j,'aggs':{'terms':{'terms':{%j,'size':%d,'shard_size':%d", query,
          source, (int64_t)BUCKETS_IN_A_SEARCH, (int64_t)BUCKETS_IN_A_SEARCH);
      if (partitions > 1) dsl(&search, "'include':{'partition':%d,'num_partitions':%d}", partition, partitions);
      dsl(&search, "}}}}");
      const Json *reply = exchange_search(&view->exchange, buffer_view(&search));
      answered &= reply != NULL;
      if (!reply) continue;
      const Json *terms = reply_member(reply_member(reply, "aggregations"), "terms"),
                 *list = reply_member(terms, "buckets");
      whole &= !member_integer(terms, "sum_other_doc_count");
      EACH_CHILD(bucket, list) {
        Bucket counted = {member_text(bucket, "key"), member_integer(bucket, "doc_count")};
        *PUSH(arena, *buckets) = counted;
      }
    }
    if (!answered || whole) return answered;
  }
  fail(LIMIT, "there are too many different values to count");
}

Buckets lookup_named_facets(View *view, Arena *arena, const ClusterType *type, Text query) {
  Buckets buckets, of_variants = {0};
  lookup_buckets(view, arena, query, FACET_TERMS, &buckets);
  if (type->has_variants) lookup_buckets(view, arena, query, TEXT("\"field\":\"variant_facets\""), &of_variants);
  exchange_wait(&view->exchange);
  EACH(bucket, of_variants) *PUSH(arena, buckets) = *bucket;
  return buckets;
}

int64_t take_decimal(Text *term) {
  size_t size = 0;
  while (size < term->size && term->data[size] != ' ') size++;
  int64_t number = reply_integer(&(Json){.text = {term->data, size}});
  *term = text_after(*term, MIN(size + 1, term->size));
  return number;
}
