#include "embedded/store/mapped_pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Linux maps a whole block for each page that is missed.
enum { BLOCK_BYTES = 64 << 10, MOST_MAPPED = 32 << 20 };

// LMDB does not tell where its map is. A changed page is in none that is shared and read-only.
static void find_map(MappedPages *mapped, uintptr_t place) {
  FILE *maps = fopen("/proc/self/maps", "re");
  if (!maps) return;
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
    char *rest;
    uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
    if (start <= place && place < end && strncmp(rest, " r--s", 5) == 0) mapped->start = start, mapped->end = end;
  }
  free(line);
  fclose(maps);
}

void mapped_pages_add(MappedPages *mapped, const void *place, size_t size) {
  uintptr_t at = (uintptr_t)place;
  mapped->bytes += at / BLOCK_BYTES == mapped->last_block ? 0 : BLOCK_BYTES + size;
  mapped->last_block = at / BLOCK_BYTES;
  if (mapped->bytes < MOST_MAPPED) return;
  mapped->bytes = 0;
  if (!mapped->end) find_map(mapped, at);
  if (mapped->end) madvise((char *)place - (at - mapped->start), mapped->end - mapped->start, MADV_DONTNEED);
}
