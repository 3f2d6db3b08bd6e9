#include "model/value.h"

#include "base/decimal.h"

const char *const TYPE_NAMES[] = {"string",        "locale",        "currency",       "boolean", "integer",
                                  "decimal",       "datetime",      "local_datetime", "date",    "time",
                                  "integer_range", "decimal_range", "datetime_range", NULL};

const char *type_description(Type type) {
  switch (type.kind) {
    case TYPE_STRING: return "a string";
    case TYPE_LOCALE: return "a locale such as en-US";
    case TYPE_CURRENCY: return "a currency such as EUR";
    case TYPE_BOOLEAN: return "true or false";
    case TYPE_INTEGER: return "an integer";
    case TYPE_DECIMAL: return "a decimal such as 1234.50";
    case TYPE_DATETIME: return "a datetime with an offset, such as 2024-12-31T18:00:00+01:00";
    case TYPE_LOCAL_DATETIME: return "a datetime without an offset, such as 2024-12-31T18:00:00";
    case TYPE_DATE: return "a date such as 2024-12-31";
    case TYPE_TIME: return "a time such as 18:00:00";
    default: return "a range";
  }
}

bool locale_normalize(Arena *arena, Text *text) {
  enum { LONGEST_TAG = 64, LONGEST_SUBTAG = 8 };
  if (text->size > LONGEST_TAG) return false;
  char *tag = arena_copy(arena, text->data, text->size);
  for (size_t start = 0, end = 0; start <= text->size; start = ++end) {
    for (; end < text->size && tag[end] != '-' && tag[end] != '_'; end++) {
      if (!is_letter(tag[end]) && (!start || !is_digit(tag[end]))) return false;
      tag[end] |= 0x20;
    }
    size_t size = end - start;
    if (start ? !size || size > LONGEST_SUBTAG : size < 2 || size > 3) return false;
    // After the language, two letters are a region (US) and four a script (Latn).
    size_t capitals = !start ? 0 : size == 2 ? 2 : size == 4;
    for (size_t i = start; i < start + capitals; i++)
      if (is_letter(tag[i])) tag[i] &= ~0x20;
    if (end < text->size) tag[end] = '-';
  }
  text->data = tag;
  return true;
}

bool currency_normalize(Arena *arena, Text *text) {
  if (text->size != 3) return false;
  char *code = arena_alloc(arena, 3);
  for (size_t i = 0; i < 3; i++) {
    if (!is_letter(text->data[i])) return false;
    code[i] = (char)(text->data[i] & ~0x20);
  }
  text->data = code;
  return true;
}

static Text read_text(const Reading *reading, Type type, const Json *json) {
  Text text = json->text;
  if (json->kind != JSON_STRING || (type.kind == TYPE_LOCALE && !locale_normalize(reading->arena, &text)) ||
      (type.kind == TYPE_CURRENCY && !currency_normalize(reading->arena, &text)))
    reject_kind(reading, json, type_description(type));
  return text;
}

static Point read_point(const Reading *reading, Type type, const Json *json) {
  if (type.kind == TYPE_BOOLEAN) return (Point){.number = read_flag(reading, json, false)};
  if (type_is_moment(type)) {
    Moment moment;
    if (!moment_parse(json->text, &moment) || moment.kind != type_moment_kind(type))
      reject_kind(reading, json, type_description(type));
    if (moment.inexact) reject(reading, json, "%.*s is finer than a millisecond; round it", SHOW(json->text));
    return (Point){moment.milliseconds, moment.offset, false};
  }
  Rounded number;
  if (!decimal_parse(json->text, type.places, &number) || (number.inexact && type.kind == TYPE_INTEGER))
    reject_kind(reading, json, type_description(type));
  if (number.inexact)
    reject(reading, json, "%.*s has more than the %d decimal places that the schema holds; round it, or define more",
           SHOW(json->text), type.places);
  if (!fits_64_bits(number.floor)) reject(reading, json, "%.*s does not fit in 64 bits", SHOW(json->text));
  return (Point){.number = (int64_t)number.floor};
}

Value value_read(const Reading *reading, Type type, const Json *json) {
  if (type_is_text(type)) return (Value){.text = read_text(reading, type, json)};
  if (!type_is_range(type)) return (Value){.point = read_point(reading, type, json)};

  const Json *ends[2];
  read_members(reading, json, (const char *const[]){"from", "to", NULL}, ends);
  Value range = OPEN_RANGE;
  if (ends[0]) range.from = read_point(reading, type_of_ends(type), ends[0]);
  if (ends[1]) range.to = read_point(reading, type_of_ends(type), ends[1]);
  if (range.from.number > range.to.number) reject(reading, json, "'from' is above 'to'");
  return range;
}

static void write_point(Output *out, Text key, Type type, Point point) {
  char room[MAX((int)MOMENT_BYTES, (int)DECIMAL_BYTES)];
  if (type.kind == TYPE_BOOLEAN)
    out->boolean(out, key, point.number);
  else if (type_is_moment(type))
    out->string(out, key, moment_format((Moment){type_moment_kind(type), point.number, point.offset, false}, room));
  else if (type.kind == TYPE_INTEGER && point.number >= -MAX_SAFE_INTEGER && point.number <= MAX_SAFE_INTEGER)
    out->integer(out, key, point.number);
  else
    out->string(out, key, decimal_format(point.number, type.places, room));
}

void value_write(Output *out, Text key, Type type, const Value *value) {
  if (type_is_text(type)) {
    out->string(out, key, value->text);
  } else if (type_is_range(type)) {
    open_object(out, key);
    if (!value->from.open) write_point(out, TEXT("from"), type_of_ends(type), value->from);
    if (!value->to.open) write_point(out, TEXT("to"), type_of_ends(type), value->to);
    close_object(out);
  } else {
    write_point(out, key, type, value->point);
  }
}

Text value_show(Arena *arena, Type type, const Value *value) {
  JsonOutput json = json_output(arena);
  value_write(&json.out, NO_KEY, type, value);
  return buffer_view(&json.text);
}

Text value_identity(Arena *arena, Type type, const Value *value) {
  if (type_is_text(type)) return value->text;
  int64_t numbers[] = {value->from.number, type_is_range(type) ? value->to.number : 0};
  return text_copy(arena, (Text){(const char *)numbers, sizeof numbers});
}
