#include "base/output.h"

#include "base/decimal.h"

void write_json(Output *out, Text key, const Json *json) {
  switch (json->kind) {
    case JSON_STRING: out->string(out, key, json->text); break;
    case JSON_ARRAY:
    case JSON_OBJECT:
      out->open(out, key, json->kind, json->count);
      EACH_CHILD(child, json) write_json(out, json->kind == JSON_OBJECT ? child->key : NO_KEY, child);
      out->close(out, json->kind);
      break;
    default: out->json(out, key, json->text);
  }
}

static char *put_escaped(char *at, unsigned char byte) {
  static const char letters[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f', ['\r'] = 'r', [0x1f] = 0};
  *at++ = '\\';
  if (byte >= 0x20 || letters[byte]) {
    *at = (char)(byte >= 0x20 ? byte : letters[byte]);
    return at + 1;
  }
  char code[] = {'u', '0', '0', (char)('0' + byte / 16), "0123456789abcdef"[byte % 16]};
  return (char *)memcpy(at, code, sizeof code) + sizeof code;
}

enum { LONGEST_ESCAPE = 6 };

static inline char *put_quoted(char *at, Text text) {
  *at++ = '"';
  for (size_t i = 0; i < text.size; i++) {
    unsigned char byte = (unsigned char)text.data[i];
    if (byte >= 0x20 && byte != '"' && byte != '\\')
      *at++ = (char)byte;
    else
      at = put_escaped(at, byte);
  }
  *at++ = '"';
  return at;
}

// Writes what stands before a value, and leaves room for `size` bytes of it.
static inline char *begin_value(JsonOutput *json, Text key, size_t size) {
  char *at = buffer_room(&json->text, key.size * LONGEST_ESCAPE + 4 + size);
  *at = ',';
  at += json->after_value;
  json->after_value = true;
  if (key.data) {
    at = put_quoted(at, key);
    *at++ = ':';
  }
  return at;
}

static inline void end_value(JsonOutput *json, const char *end) {
  json->text.size = (size_t)(end - json->text.data);
}

static void on_json(Output *out, Text key, Text encoded) {
  JsonOutput *json = (JsonOutput *)out;
  char *at = begin_value(json, key, encoded.size);
  end_value(json, (char *)memcpy(at, encoded.data, encoded.size) + encoded.size);
}

static void on_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  (void)expected_count;
  JsonOutput *json = (JsonOutput *)out;
  char *at = begin_value(json, key, 1);
  *at = kind == JSON_OBJECT ? '{' : '[';
  end_value(json, at + 1);
  json->after_value = false;
}

static void on_close(Output *out, JsonKind kind) {
  JsonOutput *json = (JsonOutput *)out;
  buffer_byte(&json->text, kind == JSON_OBJECT ? '}' : ']');
  json->after_value = true;
}

static void on_string(Output *out, Text key, Text value) {
  JsonOutput *json = (JsonOutput *)out;
  end_value(json, put_quoted(begin_value(json, key, value.size * LONGEST_ESCAPE + 2), value));
}

static void on_integer(Output *out, Text key, int64_t value) {
  char room[DECIMAL_BYTES];
  on_json(out, key, decimal_format(value, 0, room));
}

static void on_boolean(Output *out, Text key, bool value) {
  on_json(out, key, value ? TEXT("true") : TEXT("false"));
}

JsonOutput json_output(Arena *arena) {
  return (JsonOutput){{on_open, on_close, on_string, on_integer, on_boolean, on_json}, {.arena = arena}, false};
}

Text json_encode(Arena *arena, const Json *json) {
  JsonOutput output = json_output(arena);
  write_json(&output.out, NO_KEY, json);
  return buffer_view(&output.text);
}

static void skip_open(Output *out, Text key, JsonKind kind, size_t expected_count) {
  (void)out, (void)key, (void)kind, (void)expected_count;
}

static void skip_close(Output *out, JsonKind kind) {
  (void)out, (void)kind;
}

static void skip_text(Output *out, Text key, Text value) {
  (void)out, (void)key, (void)value;
}

static void skip_integer(Output *out, Text key, int64_t value) {
  (void)out, (void)key, (void)value;
}

static void skip_boolean(Output *out, Text key, bool value) {
  (void)out, (void)key, (void)value;
}

Output *null_output(void) {
  static Output nowhere = {skip_open, skip_close, skip_text, skip_integer, skip_boolean, skip_text};
  return &nowhere;
}
