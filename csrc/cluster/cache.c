#include "cluster/cache.h"

typedef struct {
  Arena arena;
  size_t holders;
  int64_t stamp;
  const void *value;
} Shared;

struct Cache {
  Shared *own;
  Map slots; // by key: where the cache's own arena holds that Shared
};

static void release(void *resource) {
  Shared *shared = resource;
  if (--shared->holders) return;
  arena_free(&shared->arena);
  free(shared);
}

static Shared *shared_new(Arena *holder) {
  void **held = arena_defer(holder, release);
  Shared *shared = *held = calloc(1, sizeof *shared);
  if (!shared) fail(LIMIT, "out of memory");
  shared->holders = 1;
  return shared;
}

static void hold(Shared *shared, Arena *holder) {
  *arena_defer(holder, release) = shared;
  shared->holders++;
}

Cache *cache_new(Arena *holder) {
  Shared *own = shared_new(holder);
  Cache *cache = NEW(&own->arena, Cache);
  cache->own = own;
  return cache;
}

void cache_hold(Cache *cache, Arena *holder) {
  hold(cache->own, holder);
}

const void *cache_get(Cache *cache, Arena *holder, Text key, int64_t stamp, const void *(*make)(Arena *, void *),
                      void *context) {
  MapEntry *entry = map_entry(&cache->own->arena, &cache->slots, key);
  if (!entry->pointer) entry->pointer = arena_defer(&cache->own->arena, release);
  void **slot = entry->pointer;
  Shared *kept = *slot;
  if (kept && kept->stamp == stamp) {
    hold(kept, holder);
    return kept->value;
  }
  Shared *made = shared_new(holder);
  made->stamp = stamp;
  made->value = make(&made->arena, context);
  made->holders++;
  *slot = made;
  if (kept) release(kept);
  return made->value;
}
