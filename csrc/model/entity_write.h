// Writes an entity, or the content of it that a query asks for.
#pragma once

#include "model/offer.h"

typedef struct {
  bool wanted;
  bool all;         // a requirement named none, which asks for all that are not private
  const bool *only; // by field id; NULL for every field
} FieldChoice;

typedef enum { PRICES_UNWANTED, PRICES_NONE, PRICES_FITTING, PRICES_ALL } PriceChoice;

typedef struct Content Content;

typedef enum { VARIANTS_UNWANTED, VARIANTS_BEST, VARIANTS_MATCHING, VARIANTS_ALL } VariantChoice;

// What to write of a reference's target, and of its group. NULL for nothing.
typedef struct {
  const Content *entity, *group;
  const struct Related *related; // which of the references, and in what order; NULL for all, by key
} ReferencedContent;

struct Referents;

// Adds members to what is written of an entity, from those parts of it.
typedef struct Annotator {
  void (*write)(const void *context, const struct Referents *referents, Arena *arena, Output *out,
                const Entity *entity);
  const void *context;
  EntityParts parts;
} Annotator;

struct Content {
  const Schema *schema;
  bool body; // without it, only the type and the key
  FieldChoice fields[FIELD_KINDS];
  bool only_localized;
  bool all_locales;
  Texts locales;
  PriceChoice prices;
  const PriceContext *price_context;
  Interval selling_range;
  VariantChoice variants;
  bool sells_best;                     // BEST was asked for, maybe beside more variants
  bool with_unpublished;               // variants, and their prices
  bool with_private_lists;             // also those that the price context does not name
  const ReferencedContent *referenced; // by reference id; NULL if none has any
  const Annotator *annotator;          // or NULL
};

extern const Content WHOLE_ENTITY;

static inline bool content_has_field(const Content *content, FieldKind kind, const Field *field) {
  const FieldChoice *choice = &content->fields[kind];
  return choice->wanted && (!choice->only || choice->only[field->id]);
}

bool content_has_varying(const Content *content, FieldKind kind);

// What must be decoded to write that content.
EntityParts content_parts(const Content *content);

// For a selling price, or to find the best variant.
static inline bool content_needs_offers(const Content *content) {
  return (content->prices || content->sells_best) && price_context_sells(content->price_context);
}

// Whether what is written of the entity depends on which of its variants match.
bool content_needs_matches(const Content *content, const Entity *entity);

// Chooses among references, and finds and writes the entities that they point to.
typedef struct Referents {
  EntityReferences (*choose)(const struct Referents *referents, const struct Related *related, EntityReferences all);
  void (*write)(const struct Referents *referents, Output *out, Text key, int32_t pk, const Content *content);
  const Entity *(*find)(const struct Referents *referents, const Schema *schema, int32_t pk); // whole, or NULL
} Referents;

// An entity as a query has found it.
typedef struct {
  const Entity *entity;
  const uint64_t *matching; // a bit for each variant (spread.h), or NULL if all match
  // A back end may have chosen what to show. The entity then has no prices, and of its variants the best one at most.
  bool is_chosen;
  SellingPrice selling;
} Card;

void card_write(const Referents *referents, Arena *arena, Output *out, Text key, const Card *card,
                const Content *content);

// For content that has nothing `referenced`.
void entity_write(Arena *arena, Output *out, Text key, const Entity *entity, const Content *content);

// As content without a `body` has it.
void entity_write_key(Output *out, const Schema *schema, int32_t pk);
