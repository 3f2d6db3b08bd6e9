#include "model/reading.h"

#include "base/buffer.h"
#include "base/decimal.h"
#include "base/limits.h"
#include "base/spelling.h"

#include <inttypes.h>

static void add_path(Buffer *path, const Json *json) {
  const Json *parent = json->parent;
  if (!parent) {
    buffer_text(path, json->key);
    return;
  }
  add_path(path, parent);
  if (parent->kind == JSON_OBJECT) {
    buffer_format(path, "%s%.*s", parent->parent ? "." : path->size ? ": " : "", SHOW(json->key));
    return;
  }
  size_t position = 1;
  for (const Json *sibling = parent->first; sibling != json; sibling = sibling->next) position++;
  buffer_format(path, "[%zu]", position);
}

static const char *path_of(Arena *arena, const Json *json) {
  Buffer path = {.arena = arena};
  add_path(&path, json);
  buffer_byte(&path, '\0');
  return path.data;
}

void reject(const Reading *reading, const Json *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_at(reading->code, path_of(reading->arena, at), format, arguments);
}

void reject_over_limit(const Reading *reading, const Json *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_at(LIMIT, path_of(reading->arena, at), format, arguments);
}

void reject_kind(const Reading *reading, const Json *at, const char *expected) {
  if (at->kind == JSON_STRING) reject(reading, at, "expected %s, got " QUOTED, expected, SHOW(at->text));
  Text got = at->kind == JSON_OBJECT ? TEXT("an object") : at->kind == JSON_ARRAY ? TEXT("a list") : at->text;
  reject(reading, at, "expected %s, got %.*s", expected, SHOW(got));
}

static bool is_container(const Json *json, JsonKind kind) {
  return !json || json->kind == kind || (json->kind >= JSON_ARRAY && !json->count);
}

const Json *expect_object(const Reading *reading, const Json *json) {
  if (!is_container(json, JSON_OBJECT)) reject_kind(reading, json, "an object");
  return json;
}

const Json *expect_list(const Reading *reading, const Json *json) {
  if (!is_container(json, JSON_ARRAY)) reject_kind(reading, json, "a list");
  return json;
}

// Names are short, and each key of each record is looked for, so no library call is worth its while.
static int position_among(Text text, const char *const *names) {
  for (int i = 0; names[i]; i++) {
    size_t same = 0;
    while (same < text.size && names[i][same] && names[i][same] == text.data[same]) same++;
    if (same == text.size && !names[i][same]) return i;
  }
  return -1;
}

void read_members(const Reading *reading, const Json *object, const char *const *keys, const Json **found) {
  for (size_t i = 0; keys[i]; i++) found[i] = NULL;
  expect_object(reading, object);
  EACH_CHILD(member, object) {
    if (member->kind == JSON_NULL) continue;
    int at = position_among(member->key, keys);
    if (at < 0) reject(reading, member, "unknown key%s", spelling_hint_among(reading->arena, member->key, keys));
    if (found[at]) reject(reading, member, "given twice");
    found[at] = member;
  }
}

const Json *require_member(const Reading *reading, const Json *object, const Json *member, const char *key) {
  if (!member) reject(reading, object, "'%s' is missing", key);
  return member;
}

bool read_flag(const Reading *reading, const Json *json, bool if_absent) {
  if (!json) return if_absent;
  if (json->kind != JSON_TRUE && json->kind != JSON_FALSE) reject_kind(reading, json, "true or false");
  return json->kind == JSON_TRUE;
}

int64_t read_integer(const Reading *reading, const Json *json, int64_t lowest, int64_t highest) {
  Rounded number;
  if (!decimal_parse(json->text, 0, &number) || number.inexact || number.floor < lowest || number.floor > highest)
    reject_kind(reading, json, text_format(reading->arena, "an integer from %" PRId64 " to %" PRId64, lowest, highest));
  return (int64_t)number.floor;
}

int32_t read_key(const Reading *reading, const Json *json) {
  return (int32_t)read_integer(reading, json, 1, INT32_MAX);
}

static Text checked_name(const Reading *reading, const Json *at, Text name) {
  if (!name.size) reject(reading, at, "a name cannot be empty");
  if (name.size > MAX_NAME_BYTES) reject_over_limit(reading, at, "a name may have %d bytes at most", MAX_NAME_BYTES);
  return name;
}

Text read_name(const Reading *reading, const Json *json) {
  if (json->kind != JSON_STRING) reject_kind(reading, json, "a name");
  return checked_name(reading, json, json->text);
}

Text read_member_name(const Reading *reading, const Json *member) {
  return checked_name(reading, member, member->key);
}

int read_choice(const Reading *reading, const Json *json, const char *const *choices) {
  if (json->kind != JSON_STRING) reject_kind(reading, json, "a string");
  int at = position_among(json->text, choices);
  if (at < 0)
    reject(reading, json, "unknown value " QUOTED "%s", SHOW(json->text),
           spelling_hint_among(reading->arena, json->text, choices));
  return at;
}
