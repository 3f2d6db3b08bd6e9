// The searchable texts of an entity, as they are stored.
#pragma once

#include "model/spread.h"

typedef struct {
  const Field *field;
  Text locale;
  Text text;
  bool is_json;             // associated data, which may be a list of texts, or none
  const uint64_t *variants; // that have it; NULL if all do
} Passage;

typedef VECTOR(Passage) Passages; // those of one locale stand together

Passages entity_passages(Arena *arena, const Entity *entity);

// Without JSON or HTML.
Texts passage_texts(Arena *arena, const Passage *passage);
