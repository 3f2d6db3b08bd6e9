#include "base/numbers.h"

static int number_order(const void *a, const void *b) {
  return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static Interval bounds_of(const Numbers *numbers) {
  Interval bounds = NO_NUMBERS;
  EACH(number, *numbers) bounds = (Interval){MIN(bounds.low, *number), MAX(bounds.high, *number)};
  return bounds;
}

// Keys of brands and categories are many and lie close together, so a bit for each sorts them.
static bool make_set_by_bits(Numbers *numbers) {
  enum { WORDS = 256, FEW = 16 };
  Interval bounds = bounds_of(numbers);
  uint64_t spread = (uint64_t)bounds.high - (uint64_t)bounds.low;
  if (numbers->count < FEW || spread / 64 >= WORDS) return false;
  uint64_t bits[WORDS] = {0};
  EACH(number, *numbers) bits[(*number - bounds.low) / 64] |= (uint64_t)1 << (*number - bounds.low) % 64;
  numbers->count = 0;
  for (int64_t i = 0; i <= (int64_t)spread / 64; i++)
    for (uint64_t word = bits[i]; word; word &= word - 1)
      numbers->items[numbers->count++] = bounds.low + i * 64 + __builtin_ctzll(word);
  return true;
}

void numbers_make_set(Numbers *numbers) {
  size_t ascending = 1;
  while (ascending < numbers->count && numbers->items[ascending - 1] < numbers->items[ascending]) ascending++;
  if (ascending >= numbers->count || make_set_by_bits(numbers)) return;
  SORT(*numbers, number_order);
  size_t kept = 1;
  EACH(number, *numbers)
    if (*number != numbers->items[kept - 1]) numbers->items[kept++] = *number;
  numbers->count = kept;
}

size_t numbers_rank(const Numbers *set, int64_t number) {
  size_t low = 0;
  for (size_t high = set->count; low < high;) {
    size_t middle = (low + high) / 2;
    assert(set->items[low] <= set->items[middle] && set->items[middle] <= set->items[high - 1]);
    if (set->items[middle] < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool numbers_have(const Numbers *set, int64_t number) {
  size_t at = numbers_rank(set, number);
  return at < set->count && set->items[at] == number;
}

static void insertion_sort(int64_t *numbers, size_t count) {
  for (size_t sorted = 1; sorted < count; sorted++) {
    int64_t number = numbers[sorted];
    size_t at = sorted;
    for (; at && numbers[at - 1] > number; at--) numbers[at] = numbers[at - 1];
    numbers[at] = number;
  }
}

// A radix sort of the distances from the lowest, so only the bytes in which they differ cost a pass.
void numbers_sort(Arena *arena, Numbers *numbers) {
  enum { FEW = 48 };
  if (numbers->count <= FEW) {
    insertion_sort(numbers->items, numbers->count);
    return;
  }
  Interval bounds = bounds_of(numbers);
  uint64_t low = (uint64_t)bounds.low, spread = (uint64_t)bounds.high - low;
  int64_t *from = numbers->items, *to = RAW_ARRAY(arena, int64_t, numbers->count);
  for (unsigned shift = 0; shift < 64 && spread >> shift; shift += 8) {
    size_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < numbers->count; i++) starts[(uint8_t)(((uint64_t)from[i] - low) >> shift) + 1]++;
    for (size_t digit = 1; digit <= UINT8_MAX; digit++) starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < numbers->count; i++) to[starts[(uint8_t)(((uint64_t)from[i] - low) >> shift)]++] = from[i];
    int64_t *sorted = to;
    to = from;
    from = sorted;
  }
  *numbers = (Numbers){from, numbers->count, numbers->count};
}
