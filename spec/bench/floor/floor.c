// Plain loops over flat arrays, with no parsing and no response; and the floor, which only reads as many bytes.
#include <stdint.h>
#include <string.h>

enum { PAGE = 20, NONE = INT32_MAX };

// The parts of all products, in one currency. Times are in seconds. A part without a special price is never valid.
typedef struct {
  int32_t products, parts;
  const int32_t *basic, *special, *from, *to;
  // Each product's first part has its number. Further parts follow all of those, and have these:
  const int32_t *owner;
  const uint8_t *is_of_set;
} Prices;

// Leaves each product's selling price at its number in `amounts`, which has room for all parts.
static void selling_prices(const Prices *prices, int32_t moment, int32_t *restrict amounts) {
  const Prices all = *prices;
  for (int32_t i = 0; i < all.parts; i++) {
    int32_t basic = all.basic[i], special = all.special[i];
    amounts[i] = ((int)(all.from[i] <= moment) & (moment <= all.to[i])) ? special : basic;
  }
  for (int32_t i = all.products; i < all.parts; i++) {
    int32_t so_far = amounts[all.owner[i]], amount = amounts[i];
    int32_t lower = amount < so_far ? amount : so_far, higher = amount < so_far ? so_far : amount;
    amounts[all.owner[i]] = lower + (higher & -(all.is_of_set[i] & (higher != NONE)));
  }
}

// Returns how many products have a price, and the cheapest of them in `page`.
int32_t price_order(const Prices *prices, int32_t moment, int32_t *amounts, int32_t page[PAGE]) {
  int32_t best[PAGE], total = 0, products = prices->products;
  selling_prices(prices, moment, amounts);
  for (int i = 0; i < PAGE; i++) best[i] = NONE;
  for (int32_t product = 0; product < products; product++) {
    int32_t amount = amounts[product];
    total += amount != NONE;
    if (amount >= best[PAGE - 1]) continue;
    int at = PAGE - 1;
    for (; at > 0 && best[at - 1] > amount; at--) best[at] = best[at - 1], page[at] = page[at - 1];
    best[at] = amount;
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
  selling_prices(prices, moment, values);
  for (int32_t product = 0, products = prices->products; product < products; product++) {
    int32_t amount = values[count] = values[product];
    count += amount != NONE;
  }
  histogram(values, count, buckets, counts);
}

// As fast as this machine can read. `words` is a multiple of 32.
uint64_t read_through(const uint64_t *memory, int32_t words) {
  uint64_t sums[32] = {0}, all = 0;
  for (int32_t first = 0; first < words; first += 32)
    for (int i = 0; i < 32; i++) sums[i] ^= memory[first + i];
  for (int i = 0; i < 32; i++) all ^= sums[i];
  return all;
}
