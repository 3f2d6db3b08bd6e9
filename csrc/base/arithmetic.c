#include "base/arithmetic.h"

#include "base/decimal.h"

enum { MAX_DIGITS = 37 };

typedef struct {
  Wide units;
  int places;
} Exact;

static Wide magnitude(Wide number) {
  return number < 0 ? -number : number;
}

static Wide within_digits(Wide number, bool has_overflowed) {
  const Wide beyond = (Wide)10000000000000000000U * 1000000000000000000;
  if (has_overflowed || number <= -beyond || number >= beyond)
    fail(LIMIT, "a decimal has %d digits at most", MAX_DIGITS);
  return number;
}

static Wide times(Wide a, Wide b) {
  Wide product;
  bool has_overflowed = __builtin_mul_overflow(a, b, &product);
  return within_digits(product, has_overflowed);
}

static Wide shifted(Wide units, int places) {
  while (places-- > 0) units = times(units, 10);
  return units;
}

// It keeps the places that were written, so that 1.50 stays 1.50.
static Exact exact_of(Text text) {
  const char *point = memchr(text.data, '.', text.size), *end = text.data + text.size;
  int places = 0;
  while (point && point + places + 1 < end && is_digit(point[places + 1]) && places < MAX_DIGITS) places++;
  if (point && point + places + 1 < end) places = 0; // an exponent follows
  for (Rounded number;; places++) {
    if (!decimal_parse(text, places, &number)) fail(INVALID_ENTITY, QUOTED " is not a number", SHOW(text));
    if (!number.inexact || places >= MAX_DIGITS) return (Exact){within_digits(number.floor, number.inexact), places};
  }
}

static Text text_of_exact(Arena *arena, Exact number) {
  enum { ROOM = 2 * MAX_DIGITS };
  within_digits(number.units, number.places > MAX_DIGITS);
  char *end = (char *)arena_alloc(arena, ROOM) + ROOM, *at = end;
  Wide rest = magnitude(number.units);
  for (int i = 0; rest || i <= number.places; i++, rest /= 10) {
    if (i && i == number.places) *--at = '.';
    *--at = (char)('0' + rest % 10);
  }
  if (number.units < 0) *--at = '-';
  return (Text){at, (size_t)(end - at)};
}

static Wide quotient(Wide dividend, Wide divisor, Rounding rounding) {
  if (!divisor) fail(INVALID_ENTITY, "division by zero");
  bool is_negative = (dividend < 0) != (divisor < 0);
  Wide whole = magnitude(dividend / divisor), rest = magnitude(dividend % divisor);
  int half = COMPARE(2 * rest, magnitude(divisor));
  bool away[] = {[ROUND_HALF_UP] = half >= 0, [ROUND_HALF_EVEN] = half > 0 || (!half && whole % 2),
                 [ROUND_DOWN] = false,        [ROUND_UP] = true,
                 [ROUND_FLOOR] = is_negative, [ROUND_CEILING] = !is_negative};
  whole += rest && away[rounding];
  return is_negative ? -whole : whole;
}

Text arithmetic(Arena *arena, Operation operation, Text a, Text b, int64_t places, Rounding rounding) {
  Exact x = exact_of(a), y = exact_of(b);
  if (operation == MULTIPLY) return text_of_exact(arena, (Exact){times(x.units, y.units), x.places + y.places});
  if (operation == DIVIDE) {
    if (places < 0 || places > MAX_DIGITS) fail(LIMIT, "a decimal has 0 to %d places", MAX_DIGITS);
    int shift = (int)places + y.places - x.places;
    return text_of_exact(arena,
                         (Exact){quotient(shifted(x.units, shift), shifted(y.units, -shift), rounding), (int)places});
  }
  Wide left = shifted(x.units, y.places - x.places), right = shifted(y.units, x.places - y.places);
  if (operation == COMPARISON) return text_of_exact(arena, (Exact){COMPARE(left, right), 0});
  return text_of_exact(arena, (Exact){operation == ADD ? left + right : left - right, MAX(x.places, y.places)});
}
