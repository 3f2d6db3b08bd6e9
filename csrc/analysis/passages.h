// The searchable texts of an entity, as they are stored.
#pragma once

#include "model/spread.h"

typedef struct {
  const Field *field;
  Text locale; // marked if it is unpublished
  Text text;
  bool is_json;             // associated data, which may be a list of texts, or none
  const uint64_t *variants; // that have it; NULL if all do
} Passage;

typedef VECTOR(Passage) Passages; // those of one locale stand together

// The texts of unpublished entities and variants are indexed as if they were in a locale of their own, which is the
// real one with this mark in front. A query that does not ask for those terms cannot match, mend or suggest by them.
#define UNPUBLISHED_MARK "~"

Text locale_marked(Arena *arena, Text locale);

static inline Text locale_unmarked(Text locale) {
  return text_starts_with(locale, TEXT(UNPUBLISHED_MARK)) ? text_after(locale, strlen(UNPUBLISHED_MARK)) : locale;
}

Passages entity_passages(Arena *arena, const Entity *entity);

// Without JSON or HTML.
Texts passage_texts(Arena *arena, const Passage *passage);
