#include "base/moment.h"

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static bool is_leap(int year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

// Month 13 gives the length of the year.
static int days_before_month(int year, int month) {
  static const int days[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  return days[month - 1] + (month > 2 && is_leap(year));
}

// Counted from 1970, for years from 0.
static int64_t days_before_year(int year) {
  enum { YEAR_0_TO_1970 = 719528 };
  return 365LL * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400 - YEAR_0_TO_1970;
}

static bool take(Text *rest, char expected) {
  bool found = rest->size && rest->data[0] == expected;
  if (found) *rest = text_after(*rest, 1);
  return found;
}

static bool take_number(Text *rest, size_t digits, int highest, int *number) {
  if (rest->size < digits) return false;
  *number = 0;
  for (size_t i = 0; i < digits; i++) {
    if (!is_digit(rest->data[i])) return false;
    *number = *number * 10 + (rest->data[i] - '0');
  }
  *rest = text_after(*rest, digits);
  return *number <= highest;
}

static bool take_date(Text *rest, Moment *moment) {
  int year, month, day;
  if (!(take_number(rest, 4, 9999, &year) && take(rest, '-') && take_number(rest, 2, 12, &month) && take(rest, '-') &&
        take_number(rest, 2, 31, &day) && month && day))
    return false;
  int day_of_year = days_before_month(year, month) + day - 1;
  moment->milliseconds = (days_before_year(year) + day_of_year) * DAY;
  return day_of_year < days_before_month(year, month + 1);
}

static bool take_time(Text *rest, Moment *moment) {
  int hour, minute, second;
  if (!(take_number(rest, 2, 23, &hour) && take(rest, ':') && take_number(rest, 2, 59, &minute))) return false;
  moment->milliseconds += (int64_t)hour * HOUR + (int64_t)minute * MINUTE;
  if (!take(rest, ':')) return true;
  if (!take_number(rest, 2, 59, &second)) return false;
  moment->milliseconds += (int64_t)second * SECOND;
  if (!take(rest, '.')) return true;
  size_t before = rest->size;
  for (int digit, worth = 100; take_number(rest, 1, 9, &digit); worth /= 10) {
    moment->milliseconds += (int64_t)digit * worth;
    moment->inexact |= digit && !worth;
  }
  return rest->size < before;
}

static bool take_offset(Text *rest, Moment *moment) {
  if (take(rest, 'Z') || take(rest, 'z')) return true;
  bool west = take(rest, '-');
  int hours, minutes = 0;
  if (!((west || take(rest, '+')) && take_number(rest, 2, 23, &hours))) return false;
  if ((take(rest, ':') || (rest->size && is_digit(rest->data[0]))) && !take_number(rest, 2, 59, &minutes)) return false;
  moment->offset = (int16_t)((hours * 60 + minutes) * (west ? -1 : 1));
  moment->milliseconds -= (int64_t)moment->offset * MINUTE;
  return true;
}

bool moment_parse(Text text, Moment *moment) {
  *moment = (Moment){.kind = MOMENT_TIME};
  if (text.size > 2 && text.data[2] == ':') return take_time(&text, moment) && !text.size;

  moment->kind = MOMENT_DATE;
  if (!take_date(&text, moment)) return false;
  if (!text.size) return true;

  moment->kind = MOMENT_LOCAL_DATETIME;
  if (!((take(&text, 'T') || take(&text, 't') || take(&text, ' ')) && take_time(&text, moment))) return false;
  if (!text.size) return true;

  moment->kind = MOMENT_DATETIME;
  if (!take_offset(&text, moment)) return false;
  // A zone's name adds nothing to the offset.
  return !text.size || (text.data[0] == '[' && memchr(text.data, ']', text.size) == text.data + text.size - 1);
}

static char *put(char *at, char separator, int64_t number, int digits) {
  if (separator) *at++ = separator;
  for (int i = digits - 1; i >= 0; i--, number /= 10) at[i] = (char)('0' + number % 10);
  return at + digits;
}

static char *put_date(char *at, int64_t days) {
  int year = (int)(1971 + days * 400 / 146097); // never too low
  while (days_before_year(year) > days) year--;
  int day = (int)(days - days_before_year(year));
  int month = 12;
  while (days_before_month(year, month) > day) month--;
  return put(put(put(at, 0, year, 4), '-', month, 2), '-', day - days_before_month(year, month) + 1, 2);
}

Text moment_format(Moment moment, char room[MOMENT_BYTES]) {
  // The clamp keeps any number printable; what moment_parse gives lies within it.
  int64_t first = days_before_year(0) * DAY;
  int64_t last = days_before_year(10000) * DAY - 1;
  int64_t shift = (int64_t)moment.offset * MINUTE;
  int64_t local = MIN(MAX(moment.milliseconds, first - shift), last - shift) + shift;
  int64_t time = (local - first) % DAY;

  char *at = room;
  if (moment.kind != MOMENT_TIME) at = put_date(at, (local - time) / DAY);
  if (moment.kind != MOMENT_DATE) {
    at = put(at, moment.kind == MOMENT_TIME ? 0 : 'T', time / HOUR, 2);
    at = put(put(at, ':', time / MINUTE % 60, 2), ':', time / SECOND % 60, 2);
    if (time % SECOND) at = put(at, '.', time % SECOND, 3);
  }
  if (moment.kind == MOMENT_DATETIME) {
    int minutes = abs(moment.offset);
    at = put(put(at, moment.offset < 0 ? '-' : '+', minutes / 60, 2), ':', minutes % 60, 2);
  }
  return (Text){room, (size_t)(at - room)};
}
