// Entities as a response has them, ready to be copied. Every page names the same brands, options and categories, and
// those change far less often than products do.
#pragma once

#include "model/entity_write.h"

// Of one type, and good for as long as none of its entities and no schema changes. Start with the arena.
typedef struct EntityCache {
  Arena *arena;
  Map by_content;
} EntityCache;

// Its owner should then begin a new one.
bool entity_cache_is_full(const EntityCache *cache);

// The entities that were written with one content, as JSON text or on a tape.
typedef struct CachedContent CachedContent;

// For writing to that kind of output. NULL if the content depends on more than the entity: on the time, the customer
// or other entities.
CachedContent *entity_cache_for(EntityCache *cache, Arena *scratch, const Output *out, const Content *content);

// The JSON text or the tape. It has no `data` if the key has not been added, and is empty if nothing is written for it.
Text cached_entity(CachedContent *cached, int32_t pk);

// False if the key has not been added.
bool cached_entity_write(CachedContent *cached, Output *out, Text key, int32_t pk);

// `entity` is NULL if nothing is to be written for the key. Does nothing once the cache is full.
void cached_entity_add(CachedContent *cached, Arena *scratch, int32_t pk, const Entity *entity, const Content *content);
