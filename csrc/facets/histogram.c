#include "facets/histogram.h"

Histogram histogram_new(Arena *arena, Interval values, int64_t buckets) {
  Histogram histogram = {.values = values};
  if (values.low > values.high) return histogram;
  uint64_t spread = (uint64_t)values.high - (uint64_t)values.low;
  histogram.width = spread / (uint64_t)buckets;
  // Within 32 bits, the top of a product with the reciprocal is the exact quotient.
  if (histogram.width && MAX(spread, histogram.width) < UINT32_MAX)
    histogram.reciprocal = UINT64_MAX / (histogram.width + 1) + 1;
  histogram.counts.count = histogram_bucket(&histogram, values.high) + 1;
  histogram.counts.items = NEW_ARRAY(arena, int64_t, histogram.counts.count);
  return histogram;
}

static void write_number(Output *out, Text key, Type type, int64_t number) {
  value_write(out, key, type, &(Value){.point = {.number = number}});
}

void histogram_write(Output *out, Text key, Type type, const Histogram *histogram) {
  if (!histogram->counts.count) return;
  int64_t total = 0;
  EACH(count, histogram->counts) total += *count;
  open_object(out, key);
  write_number(out, TEXT("min"), type, histogram->values.low);
  write_number(out, TEXT("max"), type, histogram->values.high);
  out->integer(out, TEXT("count"), total);
  open_array(out, TEXT("buckets"), histogram->counts.count);
  uint64_t threshold = (uint64_t)histogram->values.low;
  EACH(count, histogram->counts) {
    out->open(out, NO_KEY, JSON_OBJECT, 2);
    write_number(out, TEXT("threshold"), type, (int64_t)threshold);
    out->integer(out, TEXT("count"), *count);
    close_object(out);
    threshold += histogram->width + 1;
  }
  close_array(out);
  close_object(out);
}
