#include "base/numbers.h"

static int number_order(const void *a, const void *b) {
  return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

void numbers_make_set(Numbers *numbers) {
  size_t ascending = 1;
  while (ascending < numbers->count && numbers->items[ascending - 1] < numbers->items[ascending]) ascending++;
  if (ascending >= numbers->count) return;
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

// A radix sort of the distances from the lowest, so only the bytes in which they differ cost a pass.
void numbers_sort(Arena *arena, Numbers *numbers) {
  Interval bounds = NO_NUMBERS;
  EACH(number, *numbers) bounds = (Interval){MIN(bounds.low, *number), MAX(bounds.high, *number)};
  if (numbers->count < 2) return;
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
