// What is on sale. A type may have one boolean attribute that `publishes`. Where that is false the entity, or the
// variant, is unpublished, and so is an entity whose variants all are. A missing value is published.
#pragma once

#include "model/entity.h"

// NULL if the type has none, and then all of it is published.
static inline const Field *schema_publisher(const Schema *schema) {
  return schema->fields[ATTRIBUTE].publisher;
}

// What must be decoded to tell.
static inline EntityParts publishing_parts(const Schema *schema) {
  const Field *publisher = schema_publisher(schema);
  return !publisher ? 0 : publisher->varies ? PART_SECTIONS | PART_VARIANTS : PART_SECTIONS;
}

bool entity_is_published(const Entity *entity);

// Of an entity that is published: a bit for each variant that is (spread.h), or NULL if all are.
const uint64_t *published_variants(Arena *arena, const Entity *entity);
