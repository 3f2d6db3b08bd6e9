// An entity while patches are merged into it: its JSON, with the lists taken out into vectors until it is closed.
#pragma once

#include "change/patch.h"
#include "model/entity.h"

// The entity itself, or one of its variants.
typedef struct {
  int64_t id; // of a variant, or NO_ID
  Json *json, *attributes;
  Links references;
  VECTOR(Json *) prices; // under a sheet: a variant's own; on the entity, those that are no variant's
  Links stored_references;
  bool is_new;
} Holder;

typedef VECTOR(Holder *) Holders;

typedef struct {
  Arena *arena;
  Reading reading;
  const MergeScope *scope;
  const Schema *schema;
  bool is_stored;
  Holder entity;
  Holders variants, stored_variants;
  JsonShape stored_shape;
  VECTOR(Json *) prices; // all; one that has been removed is a null
  size_t stored_price_count;
  int64_t last_price_id, last_variant_id;
  int64_t now; // in seconds
  Numbers missed;
  int64_t rounded;
} Draft;

// `stored` is NULL for a new one.
Draft draft_open(Arena *arena, const Schema *schema, const Entity *stored, const MergeScope *scope);
Json *draft_close(Draft *draft);

// If so, it is certain to be as it is stored. One that has been edited may still be.
bool draft_is_untouched(const Draft *draft);

// A variant without an id.
Holder *holder_new(Arena *arena);

// Refuses what is no object, or a larger one than any schema allows: each member is looked for among the others.
const Json *expect_members(const Draft *draft, const Json *object);

// Merges the attributes or associated data `given`, name by name, into the part of a holder that has their key.
void merge_values(Draft *draft, Json *json, const Json *given);

// Attributes and associated data name by name. Any other member replaces the stored one.
void merge_members(Draft *draft, Json *json, const Json *given);

// Those of a name, and of a group within it, replace the stored ones.
void merge_references(Draft *draft, Holder *holder, const Links *given);

// Both of those.
void merge_holder(Draft *draft, Holder *holder, const Json *members, const Links *references);

static inline bool is_parameter(const Link *link) {
  return text_equal(link->name, TEXT("parameter"));
}

// Whether two texts are one number with at most so many decimal places.
bool is_same_number(Text a, Text b, int places);
