#include "base/bits.h"

// Most stretches have none. The loop over the others is written so that the compiler makes it with vectors.
uint64_t *counts_marked(Arena *arena, const uint32_t *counts, size_t count) {
  static const uint32_t weights[] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
  uint64_t *marked = NEW_ARRAY(arena, uint64_t, words_for(count));
  size_t first = 0;
  for (; first + COUNT_OF(weights) <= count; first += COUNT_OF(weights)) {
    uint64_t pairs[COUNT_OF(weights) / 2], any = 0;
    memcpy(pairs, counts + first, sizeof pairs);
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(pairs); i++) any |= pairs[i];
    if (!any) continue;
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT_OF(weights); i++) bits |= weights[i] & -(uint32_t)(counts[first + i] != 0);
    marked[first / 64] |= (uint64_t)bits << first % 64;
  }
  for (; first < count; first++) marked[first / 64] |= (uint64_t)(counts[first] != 0) << first % 64;
  return marked;
}
