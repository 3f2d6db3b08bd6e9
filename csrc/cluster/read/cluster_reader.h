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
  Map missing;            // Numbers by type: the keys whose records were asked for and are not there yet
  Map totals;             // by query: those that a page brings along
  const Map *facet_lists; // by reference
} ClusterReader;

// The query of a scope.
Text query_of_scope(ClusterReader *reader, Scope *scope);

void keep_record(ClusterReader *reader, const Schema *schema, int32_t pk, Record record);

// The result of the stored scripts `name-map`, `name-combine` and `name-reduce`, or NULL while waiting.
// `parameters` are members.
const Json *ask_scripts(ClusterReader *reader, Scope *scope, const char *name, Text parameters);

Page cluster_page(Source *source, Scope *scope, const Orderings *order);
Numbers cluster_walk(Source *source, Scope *scope, const Orderings *order, Place *place); // waits

const FacetList *cluster_facets(Source *source, const Field *reference);
const uint32_t *cluster_count_facets(Source *source, Scope *scope, const Field *reference, FacetHolders holders);
void cluster_count_nodes(Source *source, Scope *scope, const Field *reference, NodeTally *tally);
Histogram cluster_histogram(Source *source, Scope *scope, HistogramRequest request);
