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

Histogram histogram_of_equal_counts(Arena *arena, Numbers values, int64_t buckets) {
  Histogram histogram = {.values = NO_NUMBERS};
  if (!values.count) return histogram;
  numbers_sort(arena, &values);
  histogram.values = (Interval){values.items[0], values.items[values.count - 1]};
  for (size_t i = 0; i < (size_t)buckets; i++)
    *PUSH(arena, histogram.thresholds) = values.items[i * values.count / (size_t)buckets];
  numbers_make_set(&histogram.thresholds);
  for (size_t i = 1, start = 0; i <= histogram.thresholds.count; i++) {
    size_t end = i < histogram.thresholds.count ? numbers_rank(&values, histogram.thresholds.items[i]) : values.count;
    *PUSH(arena, histogram.counts) = (int64_t)(end - start);
    start = end;
  }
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
    if (histogram->thresholds.count) threshold = (uint64_t)histogram->thresholds.items[count - histogram->counts.items];
    out->open(out, NO_KEY, JSON_OBJECT, 2);
    write_number(out, TEXT("threshold"), type, (int64_t)threshold);
    out->integer(out, TEXT("count"), *count);
    close_object(out);
    threshold += histogram->width + 1;
  }
  close_array(out);
  close_object(out);
}
