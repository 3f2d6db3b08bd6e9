// Loops over many numbers at once: in vector code where the processor has it, and otherwise portably.
#pragma once

#include "embedded/index/lane.h"

// Fails unless the first `count` numbers lie within the lane's bounds, so that a distance may serve as an index.
void lane_check_bounds(const Lane *lane, size_t count);

// Writes a bit for each of the first `count` numbers: whether it lies in `wanted`. The rest of the last word is clear.
void lane_match(const Lane *lane, size_t count, Interval wanted, uint64_t *bits);

// The same for numbers in memory, whose count is a multiple of 64.
void numbers_match(const int64_t *numbers, size_t count, Interval wanted, uint64_t *bits);

// Each number becomes `lower_from` of it and its other. The counts of these two are multiples of 64 as well.
void numbers_lower(int64_t *numbers, const int64_t *others, size_t count, int64_t low);
void numbers_fill(int64_t *numbers, size_t count, int64_t number);

// Raises the weight at each of the bits to `share`, times the next of `listed` if that is not NULL. It may read
// LISTED_SLACK bytes past the last of those.
enum { LISTED_SLACK = 8 };
void weights_raise(uint16_t *weights, const char *bits, size_t words, const uint8_t *listed, uint16_t share);

// Adds each weight times `worth` to its score, and leaves the weights 0. The count is a multiple of 8.
void weights_add(int32_t *restrict scores, uint16_t *restrict weights, size_t count, int32_t worth);
