#include "base/decimal.h"

#include "base/limits.h"

#define CAP ((Wide)1 << 123)

typedef struct {
  bool negative;
  Text digits;         // with the point, if there is one
  int64_t first_power; // of ten, that the first digit stands for
} Notation;

static size_t skip_digits(Text text, size_t at) {
  while (at < text.size && is_digit(text.data[at])) at++;
  return at;
}

static size_t skip_sign(Text text, size_t at, bool *negative) {
  *negative = at < text.size && text.data[at] == '-';
  return at + (*negative || (at < text.size && text.data[at] == '+'));
}

static bool read_notation(Text text, Notation *notation) {
  size_t start = skip_sign(text, 0, &notation->negative);
  size_t point = skip_digits(text, start);
  bool has_point = point < text.size && text.data[point] == '.';
  size_t end = has_point ? skip_digits(text, point + 1) : point;
  if (end - start == has_point) return false;
  notation->digits = (Text){text.data + start, end - start};
  notation->first_power = (int64_t)(point - start) - 1;
  if (end == text.size) return true;

  if ((text.data[end] | 0x20) != 'e') return false;
  bool down;
  size_t at = skip_sign(text, end + 1, &down);
  if (at == text.size || skip_digits(text, at) != text.size) return false;
  int64_t exponent = 0;
  for (; at < text.size; at++) exponent = MIN(exponent * 10 + (text.data[at] - '0'), INT32_MAX);
  notation->first_power += down ? -exponent : exponent;
  return true;
}

bool decimal_parse(Text text, int places, Rounded *number) {
  Notation notation;
  if (!read_notation(text, &notation)) return false;
  Wide units = 0;
  bool inexact = false;
  int64_t power = notation.first_power + places;
  for (size_t i = 0; i < notation.digits.size; i++) {
    char digit = notation.digits.data[i];
    if (digit == '.') continue;
    if (power-- < 0)
      inexact |= digit != '0';
    else if (units < CAP)
      units = units * 10 + (digit - '0');
  }
  for (; power >= 0 && units && units < CAP; power--) units *= 10;
  *number = (Rounded){notation.negative ? -units - inexact : units, inexact};
  return true;
}

int decimal_places(Text text) {
  int places = 0;
  for (Rounded number; places <= MAX_PLACES && decimal_parse(text, places, &number) && number.inexact;) places++;
  return places;
}

Text decimal_format(int64_t units, int places, char room[DECIMAL_BYTES]) {
  char *at = room + DECIMAL_BYTES;
  uint64_t rest = units < 0 ? 0 - (uint64_t)units : (uint64_t)units;
  for (int i = 0; i < places; i++, rest /= 10) *--at = (char)('0' + rest % 10);
  if (places) *--at = '.';
  do *--at = (char)('0' + rest % 10);
  while (rest /= 10);
  if (units < 0) *--at = '-';
  return (Text){at, (size_t)(room + DECIMAL_BYTES - at)};
}

Text decimal_trim(Text text) {
  if (!memchr(text.data, '.', text.size)) return text;
  while (text.data[text.size - 1] == '0') text.size--;
  if (text.data[text.size - 1] == '.') text.size--;
  return text;
}

Wide divide_rounded(Wide dividend, Wide divisor) {
  return (dividend + (dividend < 0 ? -divisor : divisor) / 2) / divisor;
}
