// The stored form of an entity: compact bytes that name fields by their ids.
#pragma once

#include "model/entity.h"

typedef struct {
  int64_t version;
  Text bytes; // `data` is NULL where there is no entity
} Record;

// The type, key and version are kept beside the bytes, not in them.
Text record_encode(Arena *arena, const Entity *entity);

// NULL where there is no entity. Damaged bytes fail with STORAGE.
Entity *record_decode(Arena *arena, const Schema *schema, int32_t pk, Record record, EntityParts parts);

// One variant, by its number among the ids. It has the first place, and without `whole` only its id.
Variant record_variant(Arena *arena, const Schema *schema, Record record, size_t number, bool whole);

// The bytes of an entity that takes the place of a `former` one, whose variants' ids it must never give again.
Text record_replacing(Arena *arena, Text bytes, Text former);
