// All the code that needs a particular processor. Each function does what it can of a job and says how much that was,
// and portable code does the rest. With VITRINE_PORTABLE in the environment they do nothing.
#pragma once

#include "embedded/index/lane.h"

// Writes a word for each 64 distances: whether they are at most `spread` above `low`. Returns how many it wrote.
size_t vector_match(const Lane *lane, size_t words, uint64_t low, uint64_t spread, uint64_t *bits);
