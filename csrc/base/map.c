#include "base/map.h"

#include <xxhash.h>

// A number's hash is unique to it, so numbers need no key.
#define EMPTY_KEY TEXT("")

// Some keys are whole searches.
static uint64_t hash_of(Text key) {
  enum { SHORT = 32 };
  return key.size <= SHORT ? text_hash(key) : XXH3_64bits(key.data, key.size);
}

static MapEntry *slot_for(const Map *map, uint64_t hash, Text key) {
  assert(map->count < map->capacity && __builtin_popcountll(map->capacity) == 1); // so the probe ends
  for (size_t at = hash;; at++) {
    MapEntry *slot = &map->slots[at & (map->capacity - 1)];
    if (!slot->key.data || (slot->hash == hash && text_equal(slot->key, key))) return slot;
  }
}

static const MapEntry *find(const Map *map, uint64_t hash, Text key) {
  const MapEntry *slot = map->count ? slot_for(map, hash, key) : NULL;
  return slot && slot->key.data ? slot : NULL;
}

static void grow(Arena *arena, Map *map) {
  size_t capacity = MAX(map->capacity * 2, 16);
  Map larger = {NEW_ARRAY(arena, MapEntry, capacity), map->count, capacity};
  for (size_t i = 0; i < map->capacity; i++)
    if (map->slots[i].key.data) *slot_for(&larger, map->slots[i].hash, map->slots[i].key) = map->slots[i];
  *map = larger;
}

static MapEntry *entry(Arena *arena, Map *map, uint64_t hash, Text key) {
  if (map->count * 3 >= map->capacity * 2) grow(arena, map);
  MapEntry *slot = slot_for(map, hash, key);
  if (!slot->key.data) {
    slot->key = key.size ? text_copy(arena, key) : EMPTY_KEY;
    slot->hash = hash;
    map->count++;
  }
  return slot;
}

const MapEntry *map_find(const Map *map, Text key) {
  return find(map, hash_of(key), key);
}

const MapEntry *map_find_number(const Map *map, uint64_t key) {
  if (!map->count) return NULL;
  for (uint64_t hash = scramble(key), at = hash;; at++) {
    const MapEntry *slot = &map->slots[at & (map->capacity - 1)];
    if (!slot->key.data) return NULL;
    if (slot->hash == hash) return slot;
  }
}

MapEntry *map_entry(Arena *arena, Map *map, Text key) {
  return entry(arena, map, hash_of(key), key);
}

MapEntry *map_number_entry(Arena *arena, Map *map, uint64_t key) {
  return entry(arena, map, scramble(key), EMPTY_KEY);
}

MapEntry *map_next(const Map *map, size_t slot) {
  for (; slot < map->capacity; slot++)
    if (map->slots[slot].key.data) return &map->slots[slot];
  return NULL;
}
