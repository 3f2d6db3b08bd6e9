// All the vector code. It is chosen at run time, and each caller has its portable twin, which VITRINE_PORTABLE=1
// forces.
#pragma once

#include "embedded/index/bits.h"
#include "embedded/index/lane.h"
#include "facets/histogram.h"

// Sets a bit for each distance from `low` to `low + spread`, as lane_match does. False if this processor cannot.
bool vector_match(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits);

// Counts the bits that are set in both. `size` is a multiple of 128 bytes.
bool vector_count_shared(const char *a, const char *b, size_t size, uint32_t *count);

// These do what numbers_lower and numbers_fill do.
bool vector_lower(int64_t *numbers, const int64_t *others, size_t count, int64_t low);
bool vector_fill(int64_t *numbers, size_t count, int64_t number);

// These two are on 64 words, with a bit for each. The first copies the `chosen` and clears the others. The second
// copies all, but of the `tested` only the bits that are in `other ^ flip`, and tells in `left` which words are not
// zero.
bool vector_select(uint64_t *to, const uint64_t *from, uint64_t chosen);
bool vector_narrow(uint64_t *to, const uint64_t *from, uint64_t tested, const uint64_t *other, uint64_t flip,
                   uint64_t *left);

// These do what weights_raise and weights_add do.
bool vector_raise_weights(uint16_t *weights, const char *bits, size_t words, const uint8_t *listed, uint16_t share);
bool vector_add_weights(int32_t *scores, uint16_t *weights, size_t count, int32_t worth);

// `uses` are numbers of 32 bits: a counter's position times 64, plus a bit of `rows`. Adds `step` to the counter of
// each whose bit is set. They are followed by LANE_SLACK.
bool vector_count_uses(const char *uses, size_t count, uint64_t rows, uint16_t *counters, int step);

// Counts those numbers of a lane. False also where that would be slow or inexact.
bool vector_count_buckets(const Lane *lane, const Mask *cells, Histogram *histogram);
