// What the parts of the cluster's Source share.
#pragma once

#include "cluster/read/lookup.h"
#include "cluster/read/translate.h"
#include "facets/facet_list.h"
#include "facets/histogram.h"
#include "hierarchy/statistics.h"

typedef struct {
  Source source;
  Translator translator;
  Map records;            // a Record by type and key
  Map kept;               // by type: the records that outlast the query
  Map missing;            // Numbers by type: the keys whose records were asked for and are not there yet
  Map totals;             // by query: those that a page brings along
  Map matches;            // Matches by query
  const Map *facet_lists; // by reference
  Map rare_terms;         // the clauses that `ask_about_rare_terms` is to ask about
} ClusterReader;

// Which variants of each entity are in a scope.
typedef struct {
  Scope *scope;
  bool varies;     // or else all are
  Map words;       // by key: the reply's list of them, or NULL if it had none
  Numbers missing; // the keys that were asked about and are not there yet
} Matches;

typedef struct {
  Text query;
  Matches *matches; // once they are asked for
} ScopeMemo;

ScopeMemo *memo_of_scope(ClusterReader *reader, Scope *scope);

static inline Text query_of_scope(ClusterReader *reader, Scope *scope) {
  return memo_of_scope(reader, scope)->query;
}

uint64_t record_key(const ClusterReader *reader, const Schema *schema, int32_t pk); // in `records`
void keep_record(ClusterReader *reader, const Schema *schema, int32_t pk, Record record);

// The result of the stored scripts `name-map`, `name-combine` and `name-reduce`, or NULL while waiting.
// `parameters` are members.
const Json *ask_scripts(ClusterReader *reader, Scope *scope, const char *name, Text parameters);

// The same, for a search that has been written up to the end of the aggregation's parameters.
const Json *ask_metric(View *view, Buffer *search, const char *name);

// Whether the plan's records depend on which of their variants are in the scope.
bool needs_matches(ClusterReader *reader, Scope *scope);

// The member of a search that makes each hit tell that, and what keeps it.
void write_matches_field(ClusterReader *reader, Buffer *search, Scope *scope);
void keep_matches(ClusterReader *reader, Scope *scope, int32_t pk, const Json *hit);

// NULL if they are not known, and then the next `fetch_missing_matches` asks. That returns whether any were missing.
const Json *want_matches(ClusterReader *reader, Scope *scope, int32_t pk);
bool fetch_missing_matches(ClusterReader *reader);

const uint64_t *cluster_variants(Source *source, Scope *scope, const Entity *entity);
int64_t cluster_next_boundary(Source *source, Clock clock, int64_t from);

Page cluster_page(Source *source, Scope *scope, const Orderings *order);
Numbers cluster_walk(Source *source, Scope *scope, const Orderings *order, Place *place); // waits

const FacetList *cluster_facets(Source *source, const Field *reference);
FacetCounts cluster_count_facets(Source *source, Scope *scope, const Field *reference, FacetHolders holders);
void cluster_count_nodes(Source *source, Scope *scope, const Field *reference, NodeTally *tally);
ValueCounts cluster_count_values(Source *source, Scope *scope, const Field *attribute);
Histogram cluster_histogram(Source *source, Scope *scope, HistogramRequest request);

bool cluster_knows(Source *source, TermQuery *leaf);
void ask_about_rare_terms(ClusterReader *reader); // those that `cluster_knows` could not answer for, in one search
Texts cluster_near_words(Source *source, Text locale, const Typo *typo);
NameCounts cluster_count_names(Source *source, Scope *scope, Texts starts, size_t wanted);
const struct Glossary *cluster_glossary(Source *source, const Schema *schema);
uint32_t cluster_analysis(Source *source);
