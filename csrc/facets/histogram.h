// The buckets of a histogram: a back end finds the extremes, and then fills the counts.
#pragma once

#include "base/numbers.h"
#include "model/value.h"

typedef struct Histogram {
  Interval values;
  uint64_t width; // of a bucket, less one, so that the widest still fits
  VECTOR(int64_t) counts;
} Histogram;

// With counts of zero. It has no buckets if `values` is empty.
Histogram histogram_new(Arena *arena, Interval values, int64_t buckets);

Histogram histogram_of(Arena *arena, const Numbers *values, int64_t buckets);

// Writes nothing if it has no buckets.
void histogram_write(Output *out, Text key, Type type, const Histogram *histogram);
