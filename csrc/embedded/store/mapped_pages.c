#include "embedded/store/mapped_pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Linux maps a whole block for each page that is missed.
enum { BLOCK_BYTES = 64 << 10, MOST_MAPPED = 32 << 20 };

// Where reads are more scattered, their blocks will be wanted again, and mapping each anew costs more than the read.
enum { MOST_MAPPED_FOR_A_BYTE = 32 };

// LMDB does not tell where its map is. A changed page is in none that is shared and read-only.
static void find_map(MappedPages *mapped) {
  uintptr_t place = (uintptr_t)mapped->last_place;
  FILE *maps = fopen("/proc/self/maps", "re");
  if (!maps) return;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
    char *rest;
    uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
    if (place < start || place >= end || strncmp(rest, " r--s", 5) != 0) continue;
    mapped->start = mapped->last_place - (place - start);
    mapped->size = end - start;
  }
  free(line);
  fclose(maps);
}

void mapped_pages_release(MappedPages *mapped) {
  if (mapped->last_place && !mapped->start) find_map(mapped);
  if (mapped->start) madvise(mapped->start, mapped->size, MADV_DONTNEED);
}

void mapped_pages_add(MappedPages *mapped, void *place, size_t size) {
  if ((uintptr_t)place / BLOCK_BYTES != (uintptr_t)mapped->last_place / BLOCK_BYTES)
    mapped->bytes += BLOCK_BYTES + size;
  mapped->last_place = place;
  mapped->read_bytes += size;
  if (mapped->bytes < MOST_MAPPED) return;
  if (mapped->bytes <= mapped->read_bytes * MOST_MAPPED_FOR_A_BYTE) mapped_pages_release(mapped);
  mapped->bytes = mapped->read_bytes = 0;
}
