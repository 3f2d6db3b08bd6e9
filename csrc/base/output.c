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

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes are handled several to a word");

static char *put_with_escapes(char *at, Text text) {
  for (size_t i = 0; i < text.size; i++) {
    unsigned char byte = (unsigned char)text.data[i];
    if (byte >= 0x20 && byte != '"' && byte != '\\')
      *at++ = (char)byte;
    else
      at = put_escaped(at, byte);
  }
  return at;
}

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

// Has a top bit set if one of the eight bytes is a control character, a quote or a backslash: only a byte that is less
// than what is taken from it borrows.
static inline uint64_t needs_escapes(uint64_t bytes) {
  uint64_t quotes = bytes ^ EACH_BYTE('"'), backslashes = bytes ^ EACH_BYTE('\\');
  return ((bytes - EACH_BYTE(0x20)) | (quotes - EACH_BYTE(1)) | (backslashes - EACH_BYTE(1))) & ~bytes &
         EACH_BYTE(0x80);
}

static inline uint64_t copy_piece(char *to, const char *from, size_t size) {
  uint64_t bytes = EACH_BYTE('a');
  memcpy(&bytes, from, size);
  memcpy(to, &bytes, size);
  return bytes;
}

// Copies in pieces of 8, 4 or 1, of which the last may overlap. False if that will not do.
static inline __attribute__((always_inline)) bool copy_plain(char *to, Text text) {
  size_t size = text.size;
  if (size < 4)
    return !size || !needs_escapes(copy_piece(to, text.data, 1) << 16 |
                                   (uint8_t)copy_piece(to + size / 2, text.data + size / 2, 1) << 8 |
                                   (uint8_t)copy_piece(to + size - 1, text.data + size - 1, 1));
  if (size < 8)
    return !needs_escapes(copy_piece(to, text.data, 4) << 32 |
                          (uint32_t)copy_piece(to + size - 4, text.data + size - 4, 4));
  uint64_t found = needs_escapes(copy_piece(to + size - 8, text.data + size - 8, 8));
  for (size_t i = 0; i + 8 < size; i += 8) found |= needs_escapes(copy_piece(to + i, text.data + i, 8));
  return !found;
}

static inline __attribute__((always_inline)) char *put_quoted(char *at, Text text) {
  *at++ = '"';
  at = copy_plain(at, text) ? at + text.size : put_with_escapes(at, text);
  *at++ = '"';
  return at;
}

static inline char *put_boolean(char *at, bool value) {
  memcpy(at, value ? "true " : "false", 5); // NOLINT(bugprone-not-null-terminated-result)
  return at + 5 - value;
}

static __attribute__((noinline)) char *put_long(char *at, int64_t value) {
  char room[DECIMAL_BYTES];
  Text digits = decimal_format(value, 0, room);
  return (char *)memcpy(at, digits.data, digits.size) + digits.size;
}

// Most are counts and keys. Their four digits are worked out side by side, and the leading zeros shifted out.
static inline __attribute__((always_inline)) char *put_integer(char *at, int64_t value) {
  if (__builtin_expect((uint64_t)value >= 10000, false)) return put_long(at, value);
  uint32_t pairs = (uint32_t)value / 100 | (uint32_t)value % 100 << 16, tens = (pairs * 103 >> 10) & 0x000f000f;
  uint32_t digits = tens | (pairs - tens * 10) << 8, zeros = (uint32_t)__builtin_ctz(digits | 1U << 24) / 8;
  digits = (digits | 0x30303030) >> 8 * zeros;
  memcpy(at, &digits, sizeof digits);
  return at + sizeof digits - zeros;
}

// Writes what stands before a value, and leaves room for `size` bytes of it.
static inline __attribute__((always_inline)) char *begin_value(JsonOutput *json, Text key, size_t size) {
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
  JsonOutput *json = (JsonOutput *)out;
  end_value(json, put_integer(begin_value(json, key, DECIMAL_BYTES), value));
}

static void on_boolean(Output *out, Text key, bool value) {
  JsonOutput *json = (JsonOutput *)out;
  end_value(json, put_boolean(begin_value(json, key, sizeof "false"), value));
}

enum { MEMBER_BYTES = sizeof((Member){0}).json + DECIMAL_BYTES };

static inline char *put_name(char *at, const Member *member) {
  return (char *)memcpy(at, member->json, sizeof member->json) + member->key.size + 4;
}

static void on_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  JsonOutput *json = (JsonOutput *)out;
  char *start = begin_value(json, key, count * MEMBER_BYTES), *at = start;
  for (size_t i = 0; i < count; i++) {
    at = put_name(at, &members[i]);
    at = members[i].is_boolean ? put_boolean(at, values[i]) : put_integer(at, values[i]);
  }
  *start = '{';
  end_value(json, at);
}

static void on_items(Output *out, const Member *members, Items items, const Text *ready) {
  JsonOutput *json = (JsonOutput *)out;
  size_t room = items.count * (ITEM_MEMBERS + 1) * MEMBER_BYTES;
  for (size_t i = 0; ready && i < items.count; i++) room += ready[i].size;
  char *at = begin_value(json, NO_KEY, room);
  Member key = members[0], count = members[1], flag = members[2]; // copies, which no write of a byte may change
  key.json[0] = '{';
  for (size_t i = 0; i < items.count; i++) {
    Item item = items.items[i];
    at = put_integer(put_name(at, &key), item.key);
    at = put_integer(put_name(at, &count), item.count);
    at = put_boolean(put_name(at, &flag), item.flag);
    if (ready && ready[i].size) at = mempcpy(put_name(at, &members[ITEM_MEMBERS]), ready[i].data, ready[i].size);
    at = mempcpy(at, "},", 2);
  }
  end_value(json, at - 1);
}

static size_t size_of_text(const Output *out) {
  return ((const JsonOutput *)out)->text.size;
}

JsonOutput json_output(Arena *arena) {
  return (JsonOutput){
      {on_open, on_close, on_string, on_integer, on_boolean, on_json, on_open_with, size_of_text, on_items},
      {.arena = arena},
      false};
}

bool output_is_json(const Output *out) {
  return out->json == on_json;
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

static void skip_open_with(Output *out, Text key, const Member *members, const int64_t *values, size_t count) {
  (void)out, (void)key, (void)members, (void)values, (void)count;
}

static size_t no_size(const Output *out) {
  (void)out;
  return 0;
}

Output *null_output(void) {
  static Output nowhere = {skip_open, skip_close,     skip_text, skip_integer, skip_boolean,
                           skip_text, skip_open_with, no_size,   NULL};
  return &nowhere;
}
