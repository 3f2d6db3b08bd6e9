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
