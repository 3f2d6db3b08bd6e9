// The searches that reading and writing share: records, and exact counts of terms.
#pragma once

#include "cluster/view.h"
#include "model/record.h"

enum { MAX_HITS = 10000, RECORDS_IN_A_SEARCH = 1000 };

#define RECORD_FIELDS "'_source':['pk','body','version','record']"
#define NO_STORED_FIELDS "'stored_fields':'_none_'"

typedef struct {
  Text id; // of the document
  int32_t pk;
  Record record;
} Hit;

typedef VECTOR(Hit) Hits;

// The list of hits in a reply; NULL if there are none.
static inline const Json *reply_hits(const Json *reply) {
  return json_get(json_get(reply, "hits"), "hits");
}

Hit hit_of(Arena *arena, const Json *hit);
Record record_of_body(Arena *arena, const Json *body);

// The entities of one type, as of one commit.
typedef struct {
  View *view;
  Arena *arena;
  const ClusterType *type;
  int64_t commit;
} Lookup;

// Those that have one of `values` in `field`, where a value has one holder at most.
// Until the exchange has nothing to wait for, the result is partial.
Hits lookup_hits(Lookup lookup, const char *field, const Numbers *values);

// All of them, by key. Waits.
Hits lookup_all(Lookup lookup);

// How many documents match `query`, or at least `enough` if there are more. 0 while waiting.
int64_t lookup_count_up_to(View *view, Arena *arena, Text query, int64_t enough);

typedef struct {
  Text term;
  int64_t count;
} Bucket;

typedef VECTOR(Bucket) Buckets;

// Counts every term of one or two `sources` ("'field':…" or "'script':…") in the documents that match `query`, and
// gives Buckets for each. False while waiting.
bool lookup_buckets(View *view, Arena *arena, Text query, Texts sources, Buckets *buckets);

// One aggregation counts the facets of all references that every variant of a document has. A term is
// "reference key group".
#define FACET_TERMS TEXT("\"field\":\"facets\"")
#define VARIANT_FACET_TERMS TEXT("\"field\":\"variant_facets\"") // the others that it names

// How many of the documents that match `query` name each facet, in one or two buckets for it. Waits.
Buckets lookup_named_facets(View *view, Arena *arena, const ClusterType *type, Text query);

// Takes a number, and the space after it, from the front of a term.
int64_t take_decimal(Text *term);
