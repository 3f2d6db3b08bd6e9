// The questions that a back end answers about one commit. The rules of the language are written once, above them.
#pragma once

#include "analysis/typos.h"
#include "model/record.h"
#include "query/entity_cache.h"
#include "query/plan.h"

// The variants in `parent` (or of the whole type) that match `filter`, and the entities that have one of them. Counts
// are of entities, and their values are those of the variants in scope. Scopes that share a parent share its work.
typedef struct Scope {
  struct Scope *parent;
  const Filter *filter;
  void *memo; // the back end's
} Scope;

// `parent` itself, if the filter leaves nothing out.
Scope *scope_narrow(Arena *arena, Scope *parent, const Filter *filter);

typedef struct {
  int64_t total;
  Numbers keys;
  const void *memo; // the back end's
} Page;

// How far a walk through a scope has come.
typedef struct {
  Arena *arena; // lasts as long as the walk
  void *memo;   // the back end's; NULL at first
} Place;

// Which of an entity's variants in a scope must have a facet for the entity to count.
typedef enum { ON_ANY_VARIANT, ON_EVERY_VARIANT } FacetHolders;

// How many entities have each facet, by its position in the reference's FacetList.
typedef struct {
  const uint64_t *marked; // a bit for each that some entity has
  const uint32_t *counts; // only of those
} FacetCounts;

typedef struct {
  Text text; // of a TERM_NAME
  int64_t count;
} NameCount;

typedef VECTOR(NameCount) NameCounts;

typedef struct {
  Value value;
  int64_t count;
} ValueCount;

typedef VECTOR(ValueCount) ValueCounts;

struct FacetList;
struct Glossary;
struct Histogram;
struct NodeTally;
struct Tree;

// A CachedContent or NULL for each content that has been written, by its address.
typedef struct {
  Map all;
  const Content *last_content;
  CachedContent *last;
} CachedContents;

typedef struct Source Source;

// What is returned lives as long as the query's arena.
struct Source {
  Arena *arena;
  const Plan *plan;
  Record (*record)(Source *source, const Schema *schema, int32_t pk);
  const struct Tree *(*tree)(Source *source, const Schema *schema);
  const struct FacetList *(*facets)(Source *source, const Field *reference);

  int64_t (*count)(Source *source, Scope *scope);
  // In the plan's paging. `order` is the plan's, resolved.
  Page (*page)(Source *source, Scope *scope, const Orderings *order);
  // Those of an entity that is in the scope and has variants: a bit for each (model/spread.h), or NULL for all.
  const uint64_t *(*variants)(Source *source, Scope *scope, const Entity *entity);
  // Optional: the entities of a page of that scope, for the plan's content. It may leave any of them empty, or give
  // NULL.
  const Card *(*cards)(Source *source, Scope *scope, const Page *page);
  // Optional: where entities of a type are kept as they are written.
  EntityCache *(*cache)(Source *source, const Schema *schema);
  FacetCounts (*count_facets)(Source *source, Scope *scope, const Field *reference, FacetHolders holders);
  // A selling price, or each offer, is narrowed by the plan's `fixed_amounts`.
  struct Histogram (*histogram)(Source *source, Scope *scope, HistogramRequest request);
  // Each value of a text, number or boolean attribute that some entity has, in any order.
  ValueCounts (*count_values)(Source *source, Scope *scope, const Field *attribute);
  // Adds the targets of each entity's `reference`, or without one the entity itself.
  void (*count_nodes)(Source *source, Scope *scope, const Field *reference, struct NodeTally *tally);

  // As `count`, but it may stop at `enough`. NULL if that would save nothing.
  int64_t (*count_up_to)(Source *source, Scope *scope, int64_t enough);

  // For a search. Whether any entity of the type has a leaf:
  bool (*knows)(Source *source, TermQuery *leaf);
  // The words of the type, in a locale or in none, that the typo may stand for, and maybe others.
  Texts (*near_words)(Source *source, Text locale, const Typo *typo);
  // How many entities have each TERM_NAME that one of `starts` begins. It may give only those of the `wanted` words
  // that most have, with ties.
  NameCounts (*count_names)(Source *source, Scope *scope, Texts starts, size_t wanted);
  const struct Glossary *(*glossary)(Source *source, const Schema *schema);
  uint32_t (*analysis)(Source *source); // the version that made the type's terms

  // Until all that was asked has its real answer. NULL if nothing is ever made up.
  void (*wait)(Source *source);
  bool (*is_waiting)(const Source *source); // whether that would take a round trip
  bool rehearsing; // its answers may be made up, and records missing, as the response is thrown away

  // For each of the plan's `havings`, the set of keys that match. Asked first, and only if it has some.
  const Numbers *(*find)(Source *source);

  // The keys that follow `place` in that order, as many as suits it, and none only at the end.
  Numbers (*walk)(Source *source, Scope *scope, const Orderings *order, Place *place);
  // The first moment from `from` on that is the last of a range, or the last before one. INT64_MAX if there is none.
  // Of prices, all count, also those that are not sellable.
  int64_t (*next_boundary)(Source *source, Clock clock, int64_t from);
  // The source of the same commit for another plan.
  Source *(*about)(Source *source, const Plan *plan);
  uint64_t commit_token; // is the same for no two commits, but for a mirror's and its cluster's

  // Not the back end's:
  const Numbers *found;              // what `find` has given
  const struct Searching *searching; // once the plan's search is settled
  size_t nested_entities;            // that the response has so far
  CachedContents cached;             // for its output
};

static inline void source_wait(Source *source) {
  if (source->wait) source->wait(source);
}

// The variants that are in stock (model/variants.h). NULL if the type does not tell, or not to a filter.
const Filter *filter_in_stock(Arena *arena, const Schema *schema);

// An entity that exists. NULL only in a rehearsal.
const Entity *source_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts);

// NULL if it is not stored, or is unpublished and the plan leaves such entities out.
const Entity *source_find_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts);

// Writes an entity of the plan's type that is in the scope.
void source_write_record(Source *source, Output *out, Scope *scope, int32_t pk);

void source_write_page(Source *source, Output *out, Scope *scope, const Page *page);

// NULL if entities with that content are not cached.
CachedContent *source_cached_content(Source *source, const Output *out, const Content *content);

// Writes the target of a reference, its group, or a node. Nothing if source_find_entity has none, or `content` is NULL.
void source_write_referenced(Source *source, Output *out, Text key, int32_t pk, const Content *content);
