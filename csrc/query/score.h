// An entity's relevance. Its *points* are the sum of each signal's worth times the weight of its term query, and its
// score is those and WORD_SCORE for each word. Points never come to half of WORD_SCORE, so more words always win.
//
// Boosts multiply the points, one after the other. lua/vitrine/cluster/painless/order.lua does the same, so it is all
// in 64 bits, and a score fits the 53 that a cluster sorts by.
#pragma once

#include "base/arena.h"

#include <stdlib.h>

enum { WORD_SCORE = 1 << 24, BOOSTED_WORD_BITS = 41, WHOLE_BOOST = 10000 };

#define MAX_BOOSTED_POINTS ((int64_t)1 << (BOOSTED_WORD_BITS - 2))
#define MAX_BOOSTING_VALUE ((int64_t)1 << 48)

// How much of a boost an attribute's value gives, out of WHOLE_BOOST. `half` is at most MAX_BOOSTING_VALUE.
static inline int64_t boost_portion(int64_t value, int64_t half) {
  value = MIN(MAX(value, 0), MAX_BOOSTING_VALUE);
  return WHOLE_BOOST * value / (value + half);
}

// Points below 0 move the same way as others.
static inline int64_t points_boosted(int64_t points, int64_t percent, int64_t portion) {
  points += llabs(points) * (percent * portion) / ((int64_t)100 * WHOLE_BOOST);
  return MIN(MAX(points, -MAX_BOOSTED_POINTS), MAX_BOOSTED_POINTS);
}
