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
  bool on_price;          // it is a price range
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

typedef enum {
  ORDER_BY_KEY,
  ORDER_BY_ATTRIBUTE, // the value of the matching variants that comes first
  ORDER_BY_PRICE,
  ORDER_BY_DISCOUNT,  // of the selling price
  ORDER_BY_FILTER,    // first those of which a matching variant passes `filter`
  ORDER_BY_PLACE,     // in `keys`; the others come last
  ORDER_BY_RELEVANCE, // to `search`
  ORDER_AT_RANDOM,
} OrderKind;

typedef struct Boost Boost;

typedef struct {
  OrderKind kind;
  bool descending;
  const Field *attribute;
  const Field *reference; // whose attribute it is, or NULL
  const Numbers *targets; // once it is resolved: only references to these count. NULL if all do
  const Filter *filter;
  Numbers keys; // each once
  uint64_t seed;
  // Of relevance (query/score.h); the last two once it is resolved:
  VECTOR(Boost) boosts;
  Search *search;
  Signals signals;
} Ordering;

struct Boost {
  Ordering by; // a filter, which gives all of it, or a descending attribute
  int64_t percent;
  int64_t half; // the attribute's value that gives half of it
};

typedef VECTOR(Ordering) Orderings;

// Which of an entity's references of one name are written, and in what order.
typedef struct Related {
  const Filter *filter; // on a reference
  Orderings order;      // by its attributes; then by key
  int64_t top;
} Related;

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
  bool all_offers;   // every offer counts, and not only the lowest of each entity
  bool equal_counts; // the thresholds are values at even steps through the sorted ones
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
  bool impact, refined, drops_zeros;
  int64_t top; // how many of a group are listed besides the selected ones
  // Where one of a pair has any, only those are listed:
  Numbers groups, group_havings; // 0 stands for the ungrouped facets
  Numbers facet_havings;
} SummarizedReference;

typedef VECTOR(SummarizedReference) SummaryRequest; // by name

typedef struct {
  Text name;
  const Filter *filter;
} CountRequest;

typedef struct {
  const Field *attribute;
  int64_t top;
} ValueCountRequest;

typedef struct {
  const Field *field;   // searchable, or a reference that lends
  const Schema *target; // of such a reference; NULL if the catalog has no such type
  int64_t length;       // in tokens
} SnippetRequest;

// What the query tests against "now": a range attribute, or without one the validities of a type's prices.
typedef struct {
  const Schema *schema;
  const Field *reference, *attribute;
} Clock;

// Statistics or parents.
typedef struct {
  const Schema *tree;
  const Field *reference; // NULL if the queried type is the tree
  Content content;
  int64_t depth;   // of statistics
  bool whole_tree; // they ignore the hierarchy constraint
} TreeRequest;

typedef VECTOR(TreeRequest) TreeRequests;

// Its key in the response.
static inline Text tree_request_name(const TreeRequest *request) {
  return request->reference ? request->reference->name : request->tree->name;
}

typedef struct {
  const Field *reference;
  const Schema *target;
  const Schema *group; // of its facets, or NULL
} Lender;

typedef struct {
  Text text; // has a letter or a digit
  bool prefix, all_words, as_words;
  bool is_literal; // each word stands only for its own forms, none is small, and there are no conditions or rules
  VECTOR(Lender) lenders;
  bool highlights;
  VECTOR(const Field *) highlighted;
} SearchRequest;

struct Plan {
  Query *query; // to say where a fault stands that only the data shows
  const Schema *schema;
  Text language; // of the queried type's localized fields: the query's, or else the type's default
  bool names_language;
  bool with_unpublished;  // of every type
  const Field *publisher; // of the queried type, unless its unpublished entities are wanted too
  PriceContext prices;

  VECTOR(Having) havings;
  Filters fixed;         // outside the user filter, joined by `and`
  SearchRequest *search; // NULL if there is none
  Within within;
  VECTOR(UserConstraint) user;
  Filters selection; // FILTER_FACET
  VECTOR(GroupRelation) relations;
  Interval fixed_amounts, amounts; // that narrow the selling price: without the user filter, and with it

  Orderings order; // ends with the key
  VECTOR(const Field *) distinct;
  Paging paging;

  Content content;
  SummaryRequest *facet_summary; // NULL if none is wanted
  VECTOR(HistogramRequest) attribute_histograms;
  HistogramRequest price_histogram; // wanted if it has buckets
  VECTOR(CountRequest) counts;
  VECTOR(ValueCountRequest) value_counts;
  VECTOR(SnippetRequest) snippets;
  Annotator *annotator; // of the content, if it has highlights or snippets; is filled in when the plan is resolved
  TreeRequests statistics, parents;
  bool suggests;
  size_t suggestions;
  const TreeRequest *current_node; // NULL if it is not wanted

  bool wants_freshness;
  int64_t now;
  VECTOR(Clock) clocks;
};

// Of the localized fields of any type. Empty if there is none.
static inline Text plan_language(const Plan *plan, const Schema *schema) {
  return plan->names_language ? plan->language : schema->default_locale;
}
