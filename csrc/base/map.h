// A hash table in an arena, keyed by texts or by numbers. A zeroed Map is an empty one.
#pragma once

#include "base/text.h"

typedef struct {
  uint64_t hash;
  Text key; // `data` is NULL in a free slot
  union {
    void *pointer;
    size_t number;
  };
} MapEntry;

typedef struct {
  MapEntry *slots;
  size_t count, capacity;
} Map;

// NULL if the key is absent.
const MapEntry *map_find(const Map *map, Text key);
const MapEntry *map_find_number(const Map *map, uint64_t key);

// The key's entry, made with a zero value and a copy of the key if it was absent. Valid until the next one is made.
MapEntry *map_entry(Arena *arena, Map *map, Text key);
MapEntry *map_number_entry(Arena *arena, Map *map, uint64_t key);

static inline void *map_pointer(const MapEntry *entry) {
  return entry ? entry->pointer : NULL;
}

// The first entry at or after `slot`, or NULL.
MapEntry *map_next(const Map *map, size_t slot);

// In no particular order.
#define EACH_ENTRY(entry, map)                                                                                         \
  for (MapEntry *entry = map_next(&(map), 0); entry; entry = map_next(&(map), (size_t)(entry - (map).slots) + 1))
