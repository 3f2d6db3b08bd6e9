// The questions that a back end answers about one commit. The rules of the language are written once, above them.
#pragma once

#include "model/record.h"
#include "query/plan.h"

// The entities of `parent` (or of the whole type) that match `filter`. Scopes that share a parent share its work.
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
} Page;

// How far a walk through a scope has come.
typedef struct {
  Arena *arena; // lasts as long as the walk
  void *memo;   // the back end's; NULL at first
} Place;

struct FacetList;
struct Histogram;
struct NodeTally;
struct Tree;

typedef struct Source Source;

// What is returned lives as long as the query's arena.
struct Source {
  Arena *arena;
  const Plan *plan;
  Record (*record)(Source *source, const Schema *schema, int32_t pk);
  const struct Tree *(*tree)(Source *source, const Schema *schema);
  const struct FacetList *(*facets)(Source *source, const Field *reference);

  int64_t (*count)(Source *source, Scope *scope);
  // In the plan's order and paging. `nodes` are those that pass the hierarchy constraint, if there is one.
  Page (*page)(Source *source, Scope *scope, const Numbers *nodes);
  // One count for each item of the reference's FacetList.
  const uint32_t *(*count_facets)(Source *source, Scope *scope, const Field *reference);
  // A selling price, or each offer, is narrowed by the plan's `fixed_amounts`.
  struct Histogram (*histogram)(Source *source, Scope *scope, HistogramRequest request);
  // Adds the targets of each entity's `reference`, or without one the entity itself.
  void (*count_nodes)(Source *source, Scope *scope, const Field *reference, struct NodeTally *tally);

  bool rehearsing; // its answers may be made up, and records missing, as the response is thrown away

  // For each of the plan's `havings`, the set of keys that match. Asked first, and only if it has some.
  const Numbers *(*find)(Source *source);

  // The keys that follow `place` in the plan's order, as many as suits it, and none only at the end.
  Numbers (*walk)(Source *source, Scope *scope, const Numbers *nodes, Place *place);

  size_t nested_entities; // that the response has so far; not the back end's
};

// An entity that exists. NULL only in a rehearsal.
const Entity *source_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts);

// NULL if it is not stored.
const Entity *source_find_entity(Source *source, const Schema *schema, int32_t pk, EntityParts parts);

// Writes an entity that exists.
void source_write_entity(Source *source, Output *out, Text key, const Schema *schema, int32_t pk,
                         const Content *content);

// Writes the target of a reference, or its group. Nothing if that is not stored, or `content` is NULL.
void source_write_referenced(Source *source, Output *out, Text key, int32_t pk, const Content *content);
