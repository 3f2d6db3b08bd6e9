// The pages that a process has read through the map count as its memory, though they are the system's cache. A large
// transaction reads most of the file, so it hands them back as it goes, where that costs little. They stay in the
// cache.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Start with zeros.
typedef struct {
  size_t bytes, read_bytes; // that were lately mapped, by an estimate, and that were wanted of those
  char *last_place;
  char *start; // of the map, once it is known
  size_t size;
} MappedPages;

// Notes a read at an address that LMDB gave, which may also be that of a changed page.
void mapped_pages_add(MappedPages *mapped, void *place, size_t size);

// All that are mapped.
void mapped_pages_release(MappedPages *mapped);
