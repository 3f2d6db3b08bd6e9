// Writes an entity, or the content of it that a query asks for.
#pragma once

#include "model/entity.h"

typedef struct {
  bool wanted;
  const bool *only; // by field id; NULL for all
} FieldChoice;

typedef enum { PRICES_UNWANTED, PRICES_NONE, PRICES_FITTING, PRICES_ALL } PriceChoice;

typedef struct Content Content;

// What to write of a reference's target, and of its group. NULL for nothing.
typedef struct {
  const Content *entity, *group;
} ReferencedContent;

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
  const ReferencedContent *referenced; // by reference id; NULL if none has any
};

extern const Content WHOLE_ENTITY;

// What must be decoded to write that content.
EntityParts content_parts(const Content *content);

// Finds and writes the entities that references point to.
typedef struct Referents {
  void (*write)(const struct Referents *referents, Output *out, Text key, int32_t pk, const Content *content);
} Referents;

void entity_write_with(const Referents *referents, Arena *arena, Output *out, Text key, const Entity *entity,
                       const Content *content);

// For content that has nothing `referenced`.
void entity_write(Arena *arena, Output *out, Text key, const Entity *entity, const Content *content);
