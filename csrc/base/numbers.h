// Sets of numbers (keys, mostly) as sorted arrays, and closed intervals.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef VECTOR(int64_t) Numbers;

// In time that grows with their length, and with room for a copy.
void numbers_sort(Arena *arena, Numbers *numbers);

// Sorts, and drops repeats.
void numbers_make_set(Numbers *numbers);

// The position of the first item of a set that is not below `number`.
size_t numbers_rank(const Numbers *set, int64_t number);
bool numbers_have(const Numbers *set, int64_t number);

// Both ends belong to it. Empty if `low > high`.
typedef struct {
  int64_t low, high;
} Interval;

#define ALL_NUMBERS ((Interval){INT64_MIN, INT64_MAX})
#define NO_NUMBERS ((Interval){INT64_MAX, INT64_MIN})

static inline bool interval_has(Interval interval, int64_t number) {
  return interval.low <= number && number <= interval.high;
}

static inline Interval interval_overlap(Interval a, Interval b) {
  return (Interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}

static inline bool interval_equal(Interval a, Interval b) {
  return a.low == b.low && a.high == b.high;
}
