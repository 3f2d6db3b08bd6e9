// A checked query: what every back end is given to answer.
#pragma once

#include "model/entity_write.h"
#include "query/filter.h"
#include "query/syntax.h"

typedef struct Plan Plan;

// An entityHaving: it stands for the keys of the entities that match.
typedef struct {
  Plan *plan; // of their type, in the query's language: all of them, by key
  const Filter *filter;
} Having;

// One constraint of the user filter, reached through `and`.
typedef struct {
  const Filter *filter;
  const Field *attribute; // that it is a constraint on, or NULL
  bool on_price;          // it is a priceBetween
} UserConstraint;

// The hierarchy constraint.
typedef struct {
  const Schema *tree;     // NULL if the query has none
  const Field *reference; // NULL if the queried type is the tree
  bool whole_tree;
  int64_t node;
  bool direct, excluding_root;
  Numbers excluded;
  Numbers node_havings, excluded_havings; // as in a Filter
  const Node *node_place;                 // of the entityHaving that names the node
} Within;

typedef enum {
  RELATION_CONJUNCTION = 1,
  RELATION_DISJUNCTION = 2,
  RELATION_NEGATION = 4,
  RELATION_EXCLUSIVITY = 8,
} Relation;

typedef struct {
  const Field *reference;
  Numbers groups; // 0 stands for the ungrouped facets
  Relation relation;
} GroupRelation;

typedef enum { ORDER_BY_KEY, ORDER_BY_ATTRIBUTE, ORDER_BY_PRICE, ORDER_AT_RANDOM } OrderKind;

typedef struct {
  OrderKind kind;
  bool descending;
  const Field *attribute;
  const Field *reference; // whose attribute it is, or NULL
  uint64_t seed;
} Ordering;

// Where random() puts an entity. It has 53 bits, as a cluster sorts by doubles.
static inline int64_t random_rank(uint64_t seed, int32_t pk) {
  return (int64_t)(scramble(seed ^ (uint64_t)pk) >> 11);
}

typedef struct {
  bool is_strip;
  int64_t number; // of a page
  int64_t offset, limit;
} Paging;

typedef struct {
  const Field *attribute; // NULL for the selling price
  int64_t buckets;
  bool all_offers; // every offer counts, and not only the lowest of each entity
} HistogramRequest;

typedef struct {
  const Field *attribute; // of the facet's entity; NULL for the count
  bool descending;
} FacetOrdering;

// What a facet summary says of one reference.
typedef struct {
  const Field *reference;
  const Schema *target; // NULL if the catalog has no such type
  ReferencedContent content;
  VECTOR(FacetOrdering) order; // then by key
} SummarizedReference;

typedef struct {
  VECTOR(SummarizedReference) references; // by name
  bool impact, refined;
  int64_t top; // how many of a group are listed besides the selected ones
} SummaryRequest;

// Statistics or parents.
typedef struct {
  const Schema *tree;
  const Field *reference; // NULL if the queried type is the tree
  Content content;
} TreeRequest;

typedef VECTOR(TreeRequest) TreeRequests;

// Its key in the response.
static inline Text tree_request_name(const TreeRequest *request) {
  return request->reference ? request->reference->name : request->tree->name;
}

struct Plan {
  Query *query; // to say where a fault stands that only the data shows
  const Schema *schema;
  Text language;
  PriceContext prices;

  VECTOR(Having) havings;
  Filters fixed; // outside the user filter, joined by `and`
  Within within;
  VECTOR(UserConstraint) user;
  Filters selection; // FILTER_FACET
  VECTOR(GroupRelation) relations;
  Interval fixed_amounts, amounts; // that narrow the selling price: without the user filter, and with it

  VECTOR(Ordering) order; // ends with the key
  VECTOR(const Field *) distinct;
  Paging paging;

  Content content;
  const SummaryRequest *facet_summary; // NULL if none is wanted
  VECTOR(HistogramRequest) attribute_histograms;
  HistogramRequest price_histogram; // wanted if it has buckets
  TreeRequests statistics, parents;
};
