// All the vector code. It is chosen at run time, and each caller has its portable twin, which VITRINE_PORTABLE=1
// forces.
#pragma once

#include "embedded/index/lane.h"

// Sets a bit for each distance from `low` to `low + spread`, as lane_match does. False if this processor cannot.
bool vector_match(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits);

// Counts the bits that are set in both. `size` is a multiple of 128 bytes.
bool vector_count_shared(const char *a, const char *b, size_t size, uint32_t *count);
