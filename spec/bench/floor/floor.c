// The floor: plain loops over flat arrays, which do only what a scenario cannot do without. No parsing, no response.
#include <stdint.h>
#include <string.h>

enum { PAGE = 20, NONE = INT32_MAX };

// One part of a product, in one currency. Times are in seconds.
typedef struct {
  int32_t basic, special, from, to;
} Part;

typedef struct {
  int32_t products;
  const int32_t *starts; // of each product's parts
  const uint8_t *is_set;
  const Part *parts;
} Prices;

static inline int32_t offer(const Part *part, int32_t moment) {
  int is_valid = (part->special != NONE) & (part->from <= moment) & (moment <= part->to);
  return is_valid ? part->special : part->basic;
}

static inline int32_t selling_price(const Prices *prices, int32_t product, int32_t moment) {
  int32_t lowest = NONE, sum = 0;
  for (int32_t i = prices->starts[product]; i < prices->starts[product + 1]; i++) {
    int32_t amount = offer(&prices->parts[i], moment);
    lowest = amount < lowest ? amount : lowest;
    sum += amount == NONE ? 0 : amount;
  }
  return prices->is_set[product] && lowest != NONE ? sum : lowest;
}

// Returns how many products have a price, and the cheapest of them in `page`.
int32_t price_order(const Prices *prices, int32_t moment, int32_t page[PAGE]) {
  int32_t amounts[PAGE], total = 0;
  for (int i = 0; i < PAGE; i++) amounts[i] = NONE;
  for (int32_t product = 0; product < prices->products; product++) {
    int32_t amount = selling_price(prices, product, moment);
    total += amount != NONE;
    if (amount >= amounts[PAGE - 1]) continue;
    int at = PAGE - 1;
    for (; at > 0 && amounts[at - 1] > amount; at--) amounts[at] = amounts[at - 1], page[at] = page[at - 1];
    amounts[at] = amount;
    page[at] = product;
  }
  return total;
}

// One pass over the facets of each matching product.
void facet_counts(const int32_t *matches, int32_t count, const int32_t *starts, const uint16_t *facets, int32_t *counts,
                  int32_t facet_count) {
  memset(counts, 0, (size_t)facet_count * sizeof *counts);
  for (int32_t i = 0; i < count; i++)
    for (int32_t at = starts[matches[i]]; at < starts[matches[i] + 1]; at++) counts[facets[at]]++;
}

// `values` are only those that are there.
void histogram(const int32_t *values, int32_t count, int32_t buckets, int32_t *counts) {
  int32_t low = INT32_MAX, high = INT32_MIN;
  for (int32_t i = 0; i < count; i++) {
    low = values[i] < low ? values[i] : low;
    high = values[i] > high ? values[i] : high;
  }
  uint64_t reciprocal = UINT64_MAX / ((uint64_t)((high - low) / buckets) + 1) + 1;
  memset(counts, 0, (size_t)buckets * sizeof *counts);
  for (int32_t i = 0; i < count; i++) counts[(uint64_t)((__uint128_t)reciprocal * (uint32_t)(values[i] - low) >> 64)]++;
}

// The selling prices are gathered in `values` first.
void price_histogram(const Prices *prices, int32_t moment, int32_t *values, int32_t buckets, int32_t *counts) {
  int32_t count = 0;
  for (int32_t product = 0; product < prices->products; product++) {
    values[count] = selling_price(prices, product, moment);
    count += values[count] != NONE;
  }
  histogram(values, count, buckets, counts);
}
