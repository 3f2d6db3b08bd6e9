#include "base/notation.h"

#include "base/buffer.h"
#include "base/decimal.h"
#include "base/limits.h"
#include "base/moment.h"

#include <time.h>
#include <unicode/ucal.h>
#include <unicode/ustring.h>

enum { LONGEST_NUMBER = 80 };

static const char MARKS[] = ".,";

static bool skip(Text *rest, Text prefix) {
  bool is_there = text_starts_with(*rest, prefix);
  if (is_there) *rest = text_after(*rest, prefix.size);
  return is_there;
}

// Takes the next byte if it is one of these. Otherwise 0.
static char take_one_of(Text *rest, const char *bytes) {
  if (!rest->size || !rest->data[0] || !strchr(bytes, rest->data[0])) return 0;
  return take_bytes(rest, 1).data[0];
}

static Text take_digits(Text *rest, size_t most) {
  size_t count = 0;
  while (count < MIN(most, rest->size) && is_digit(rest->data[count])) count++;
  return take_bytes(rest, count);
}

static bool drop_last(Text *text, Text suffix) {
  bool is_there = text_ends_with(*text, suffix);
  if (is_there) text->size -= suffix.size;
  return is_there;
}

// With ASCII's space, apostrophe and minus for those of typography.
static Text in_ascii(Arena *arena, Text cell) {
  Buffer plain = {.arena = arena};
  while (cell.size) {
    if (skip(&cell, TEXT("\u00a0")) || skip(&cell, TEXT("\u202f")) || skip(&cell, TEXT("\u2009")))
      buffer_byte(&plain, ' ');
    else if (skip(&cell, TEXT("\u2019")))
      buffer_byte(&plain, '\'');
    else if (skip(&cell, TEXT("\u2212")))
      buffer_byte(&plain, '-');
    else
      buffer_text(&plain, take_bytes(&cell, 1));
  }
  return buffer_view(&plain);
}

// Without its unit.
static Text bare(const Notation *notation, Arena *arena, Text cell) {
  Text text = cell.size <= LONGEST_NUMBER ? in_ascii(arena, cell) : TEXT("");
  bool is_negative = skip(&text, TEXT("-"));
  EACH(unit, notation->units) {
    if (unit->size && skip(&text, *unit)) skip(&text, TEXT(" "));
    if (unit->size && drop_last(&text, *unit)) drop_last(&text, TEXT(" "));
  }
  Text whole = text; // 12,- is a whole amount
  bool has_dash = (drop_last(&whole, TEXT("--")) || drop_last(&whole, TEXT("-"))) && whole.size > 1 &&
                  (text_ends_with(whole, TEXT(".")) || text_ends_with(whole, TEXT(","))) &&
                  is_digit(whole.data[whole.size - 2]); // NOLINT(clang-analyzer-core.CallAndMessage)
  Buffer number = {.arena = arena};
  if (is_negative) buffer_byte(&number, '-');
  buffer_text(&number, has_dash ? whole : text);
  if (has_dash) buffer_byte(&number, '0');
  return buffer_view(&number);
}

// Adds the digits before the decimal mark. They may be in threes, or in India in twos before the last three.
static bool take_whole(Text *rest, char mark, Buffer *number) {
  Text first = take_digits(rest, SIZE_MAX);
  buffer_text(number, first);
  if (!rest->size || rest->data[0] == mark || !strchr(" '.,", rest->data[0])) return true;
  Text separator = {rest->data, 1};
  size_t twos = 0, threes = 0;
  while (skip(rest, separator)) {
    Text group = take_digits(rest, SIZE_MAX);
    if (group.size != 3 && (group.size != 2 || threes)) return false;
    *(group.size == 3 ? &threes : &twos) += 1;
    buffer_text(number, group);
  }
  return first.size && first.size <= 3 && first.data[0] != '0' && (twos ? threes == 1 : threes > 0);
}

static Text without_exponent(Arena *arena, Text number) {
  int places = decimal_places(number);
  Rounded units;
  if (places > MAX_PLACES || !decimal_parse(number, places, &units) || !fits_64_bits(units.floor)) return TEXT("");
  return decimal_format((int64_t)units.floor, places, arena_alloc(arena, DECIMAL_BYTES));
}

// The number, if that is the decimal mark. Otherwise empty.
static Text number_under(Arena *arena, char mark, Text rest) {
  Buffer number = {.arena = arena};
  char sign = take_one_of(&rest, "+-");
  if (sign) buffer_byte(&number, sign);
  if (!take_whole(&rest, mark, &number)) return TEXT("");
  bool has_point = skip(&rest, (Text){&mark, 1});
  if (has_point) buffer_byte(&number, '.');
  buffer_text(&number, take_digits(&rest, SIZE_MAX));
  if (number.size == (size_t)(sign != 0) + has_point) return TEXT("");
  if (!rest.size) return buffer_view(&number);
  if (!is_digit(number.data[number.size - 1])) return TEXT("");
  buffer_text(&number, rest);
  if (!take_one_of(&rest, "eE")) return TEXT("");
  take_one_of(&rest, "+-");
  return take_digits(&rest, 2).size && !rest.size ? without_exponent(arena, buffer_view(&number)) : TEXT("");
}

static bool has_mark(Text text, int mark) {
  return text_contains(text, (Text){&MARKS[mark], 1});
}

void notation_learn_number(Notation *notation, Arena *arena, Text cell) {
  Text text = bare(notation, arena, cell);
  bool fits_point = number_under(arena, '.', text).size, fits_comma = number_under(arena, ',', text).size;
  if (fits_point == fits_comma) return;
  notation->is_decimal[fits_comma] |= has_mark(text, fits_comma);
  notation->is_grouping[fits_point] |= has_mark(text, fits_point);
}

CellReading notation_number(const Notation *notation, Arena *arena, Text cell) {
  Text text = bare(notation, arena, cell), under[2];
  for (int mark = 0; mark < 2; mark++)
    under[mark] = notation->mark == MARKS[!mark] ? TEXT("") : number_under(arena, MARKS[mark], text);
  if (!under[0].size && !under[1].size)
    return (CellReading){.cause = notation->mark
                                      ? text_format(arena, "is no number with the decimal mark %c", notation->mark)
                                      : "is no number"};
  if (!under[0].size || !under[1].size || text_equal(under[0], under[1]))
    return (CellReading){.value = under[!under[0].size]};
  int mark = has_mark(text, 1);
  if (notation->is_decimal[mark] != notation->is_grouping[mark])
    return (CellReading){.value = under[notation->is_decimal[mark] ? mark : !mark]};
  return (CellReading){
      .cause = text_format(arena, "can mean %.*s or %.*s; name the decimal mark with --decimal . or --decimal ,",
                           SHOW(under[mark]), SHOW(under[!mark])),
      .either = under[mark]};
}

static int value_of(Text digits) {
  int value = 0;
  for (size_t i = 0; i < digits.size; i++) value = value * 10 + digits.data[i] - '0';
  return value;
}

void notation_learn_date(Notation *notation, Text cell) {
  Text first = take_digits(&cell, 2), second = take_one_of(&cell, "/-") ? take_digits(&cell, 2) : TEXT("");
  if (!first.size || !second.size || !take_one_of(&cell, "/-")) return;
  notation->is_day_first |= value_of(first) > 12;
  notation->is_month_first |= value_of(second) > 12;
}

static const char NO_DATE[] = "is no date such as 2025-04-03";

// Gives the cause if the day is not clear.
static const char *take_day(const Notation *notation, Text *rest, struct tm *time) {
  Text parts[3] = {take_digits(rest, 4)};
  char marks[2];
  bool is_year_first = parts[0].size == 4;
  for (int i = 1; i < 3; i++) {
    marks[i - 1] = take_one_of(rest, "./-");
    skip(rest, TEXT(" "));
    parts[i] = take_digits(rest, i == 2 && !is_year_first ? 4 : 2);
    if (!marks[i - 1] || !parts[i].size) return NO_DATE;
  }
  skip(rest, TEXT("."));
  Text year = parts[is_year_first ? 0 : 2];
  int day = value_of(parts[is_year_first ? 2 : 0]), month = value_of(parts[1]);
  if (!is_year_first && (!parts[0].size || parts[0].size > 2 || marks[0] != marks[1] || year.size % 2)) return NO_DATE;
  bool may_swap = !is_year_first && marks[0] != '.' && day != month;
  if (may_swap && notation->is_day_first == notation->is_month_first)
    return "does not tell which is the day and which the month; write dates as 2025-04-03";
  bool swaps = may_swap && notation->is_month_first;
  time->tm_year = value_of(year) + (year.size == 2 ? 2000 : 0) - 1900;
  time->tm_mon = (swaps ? day : month) - 1;
  time->tm_mday = swaps ? month : day;
  return NULL;
}

// Leaves the zone, if one follows.
static bool take_time(Text *rest, struct tm *time) {
  while (take_one_of(rest, "T, ")) continue;
  Text hour = take_digits(rest, 2), minute = skip(rest, TEXT(":")) ? take_digits(rest, 2) : TEXT("");
  skip(rest, TEXT(":"));
  time->tm_hour = value_of(hour);
  time->tm_min = value_of(minute);
  time->tm_sec = value_of(take_digits(rest, 2));
  skip(rest, TEXT(" "));
  if (rest->size == 2 && strchr("AaPp", rest->data[0]) && strchr("Mm", rest->data[1]))
    time->tm_hour = time->tm_hour % 12 + (strchr("Pp", take_bytes(rest, 2).data[0]) ? 12 : 0);
  return hour.size && minute.size == 2;
}

bool zone_offset(const char *zone, int64_t shown_milliseconds, int64_t *offset) {
  enum { LONGEST_NAME = 64 };
  UChar name[LONGEST_NAME + 1] = {0}, canonical[LONGEST_NAME];
  u_uastrncpy(name, zone, LONGEST_NAME);
  UErrorCode status = U_ZERO_ERROR;
  UBool is_system_zone;
  int32_t standard = 0, summer = 0;
  ucal_getCanonicalTimeZoneID(name, -1, canonical, LONGEST_NAME, &is_system_zone, &status);
  UCalendar *calendar = ucal_open(name, -1, "", UCAL_GREGORIAN, &status);
  ucal_setMillis(calendar, (UDate)shown_milliseconds, &status);
  if (calendar)
    ucal_getTimeZoneOffsetFromLocal(calendar, UCAL_TZ_LOCAL_FORMER, UCAL_TZ_LOCAL_LATTER, &standard, &summer, &status);
  ucal_close(calendar);
  *offset = (standard + summer) / 1000;
  return U_SUCCESS(status);
}

// Empty if nothing tells the zone. The machine's own would make the result depend on where the import runs.
static Text offset_at(const Notation *notation, Arena *arena, const struct tm *time) {
  const char *zone = notation->zone ? notation->zone : getenv("TZ");
  if (!zone || !*zone) return TEXT("");
  struct tm as_utc = *time, as_local = *time;
  int64_t shown = timegm(&as_utc), offset;
  if (!zone_offset(zone, shown * 1000, &offset)) offset = shown - mktime(&as_local); // TZ may be a rule, and no name
  int minutes = abs((int)(offset / 60));
  return text_of(text_format(arena, "%c%02d:%02d", offset < 0 ? '-' : '+', minutes / 60, minutes % 60));
}

CellReading notation_moment(const Notation *notation, Arena *arena, Text cell, bool is_end) {
  struct tm time = {.tm_isdst = -1};
  Text zone = in_ascii(arena, cell);
  const char *cause = take_day(notation, &zone, &time);
  if (cause || (zone.size && !take_time(&zone, &time))) return (CellReading){.cause = cause ? cause : NO_DATE};
  if (is_end && !zone.size && !time.tm_hour && !time.tm_min && !time.tm_sec) {
    time.tm_hour = 23;
    time.tm_min = time.tm_sec = 59;
  }
  if (!zone.size) zone = offset_at(notation, arena, &time);
  if (!zone.size)
    return (CellReading){.cause = "names no time zone; give the shop's with --zone, such as --zone Europe/Prague"};
  if (zone.size == sizeof "+0100" - 1 && strchr("+-", zone.data[0]))
    zone = text_of(text_format(arena, "%.3s:%.2s", zone.data, zone.data + 3));
  Text datetime = text_of(text_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d%.*s", time.tm_year + 1900, time.tm_mon + 1,
                                      time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec, SHOW(zone)));
  Moment moment;
  return moment_parse(datetime, &moment) && moment.kind == MOMENT_DATETIME ? (CellReading){.value = datetime}
                                                                           : (CellReading){.cause = NO_DATE};
}
