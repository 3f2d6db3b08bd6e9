// The buckets of a histogram: a back end finds the extremes, and then fills the counts.
#pragma once

#include "base/numbers.h"
#include "model/value.h"

typedef struct Histogram {
  Interval values;
  uint64_t width;      // of a bucket, less one, so that the widest still fits
  uint64_t reciprocal; // of the width, rounded up; 0 if that would not divide exactly
  Numbers counts;
  Numbers thresholds; // one for each count, if the buckets are not of one width
} Histogram;

// With counts of zero. It has no buckets if `values` is empty. Their width is (max - min) / buckets + 1, rounded down,
// in the value's last place, and they end with the one that holds the maximum.
Histogram histogram_new(Arena *arena, Interval values, int64_t buckets);

// Of one of its values.
static inline size_t histogram_bucket(const Histogram *histogram, int64_t value) {
  uint64_t distance = (uint64_t)value - (uint64_t)histogram->values.low;
  if (histogram->reciprocal) return (size_t)((unsigned __int128)histogram->reciprocal * distance >> 64);
  return histogram->width == UINT64_MAX ? 0 : distance / (histogram->width + 1);
}

// Whose buckets hold equally many of the values, as far as ties allow: bucket i, from 0, starts at the sorted
// value in place i * count / buckets, and equal thresholds make one bucket. Sorts the values.
Histogram histogram_of_equal_counts(Arena *arena, Numbers values, int64_t buckets);

// Writes nothing if it has no buckets.
void histogram_write(Output *out, Text key, Type type, const Histogram *histogram);
