// The types of attribute values. Whatever is not text is one 64-bit number, or two for a range.
#pragma once

#include "base/moment.h"
#include "base/output.h"
#include "model/reading.h"

typedef enum {
  TYPE_STRING,
  TYPE_LOCALE,
  TYPE_CURRENCY,
  TYPE_BOOLEAN,
  TYPE_INTEGER,
  TYPE_DECIMAL,
  TYPE_DATETIME,
  TYPE_LOCAL_DATETIME,
  TYPE_DATE,
  TYPE_TIME,
  TYPE_INTEGER_RANGE,
  TYPE_DECIMAL_RANGE,
  TYPE_DATETIME_RANGE,
} TypeKind;

extern const char *const TYPE_NAMES[]; // ends with NULL

typedef struct {
  TypeKind kind;
  int places; // 0 unless it holds decimals
} Type;

static inline bool type_is_text(Type type) {
  return type.kind <= TYPE_CURRENCY;
}

static inline bool type_is_number(Type type) {
  return type.kind == TYPE_INTEGER || type.kind == TYPE_DECIMAL;
}

static inline bool type_is_moment(Type type) {
  return type.kind >= TYPE_DATETIME && type.kind <= TYPE_TIME;
}

static inline bool type_is_range(Type type) {
  return type.kind >= TYPE_INTEGER_RANGE;
}

static inline MomentKind type_moment_kind(Type type) {
  return (MomentKind)(type.kind - TYPE_DATETIME);
}

// The type of a range's ends; any other type is its own.
static inline Type type_of_ends(Type type) {
  if (type_is_range(type)) type.kind = (TypeKind)(type.kind - TYPE_INTEGER_RANGE + TYPE_INTEGER);
  return type;
}

// "an integer", "a date such as 2024-12-31"
const char *type_description(Type type);

typedef struct {
  int64_t number;
  int16_t offset; // of a datetime
  bool open;      // an absent end of a range; its number is the lowest or the highest there is
} Point;

typedef union {
  Text text;
  Point point;
  struct {
    Point from, to;
  };
} Value;

#define OPEN_RANGE ((Value){.from = {INT64_MIN, 0, true}, .to = {INT64_MAX, 0, true}})

// JSON numbers and LuaJIT's are exact up to here.
#define MAX_SAFE_INTEGER ((int64_t)1 << 53)

// These put the text in its usual form (en-US, EUR). False if it is not one.
bool locale_normalize(Arena *arena, Text *text);
bool currency_normalize(Arena *arena, Text *text);

Value value_read(const Reading *reading, Type type, const Json *json);
void value_write(Output *out, Text key, Type type, const Value *value);

// As JSON, for messages.
Text value_show(Arena *arena, Type type, const Value *value);

// Bytes that are equal exactly when the values are.
Text value_identity(Arena *arena, Type type, const Value *value);
