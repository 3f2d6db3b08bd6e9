// What a client keeps between queries: the latest schemas, and each type's latest tree and facets. An entry is good
// for one stamp. Queries run side by side, so an entry that is replaced lives on until the last of them has ended.
#pragma once

#include "base/map.h"

typedef struct Cache Cache;

// Each `holder` keeps what it is given until it is reset.
Cache *cache_new(Arena *holder);
void cache_hold(Cache *cache, Arena *holder);

// `make` builds the value in its arena if there is none for that stamp. It may fail.
const void *cache_get(Cache *cache, Arena *holder, Text key, int64_t stamp, const void *(*make)(Arena *, void *),
                      void *context);
