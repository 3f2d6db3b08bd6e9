// Writes an entity, or the content of it that a query asks for.
#pragma once

#include "model/entity.h"

typedef struct {
  bool wanted;
  const bool *only; // by field id; NULL for all
} FieldChoice;

typedef enum { PRICES_UNWANTED, PRICES_NONE, PRICES_FITTING, PRICES_ALL } PriceChoice;

typedef struct {
  bool body; // without it, only the type and the key
  FieldChoice fields[FIELD_KINDS];
  bool only_localized;
  bool all_locales;
  Texts locales;
  PriceChoice prices;
  const PriceContext *price_context;
  Interval selling_range;
} Content;

extern const Content WHOLE_ENTITY;

// What must be decoded to write that content.
EntityParts content_parts(const Content *content);

void entity_write(Arena *arena, Output *out, Text key, const Entity *entity, const Content *content);
