// The pages that a process has read through the map count as its memory, though they are the system's cache. A large
// transaction reads most of the file, so it hands them back as it goes. They stay in the cache.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Start with zeros.
typedef struct {
  size_t bytes; // an estimate
  uintptr_t last_block;
  uintptr_t start, end; // of the map, once it is known
} MappedPages;

// Notes a read at an address that LMDB gave, which may also be that of a changed page.
void mapped_pages_add(MappedPages *mapped, const void *place, size_t size);
