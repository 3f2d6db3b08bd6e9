#include "cluster/dsl.h"

#include "base/decimal.h"
#include "base/output.h"

static void add_integer(Buffer *out, int64_t number) {
  char room[DECIMAL_BYTES];
  buffer_text(out, decimal_format(number, 0, room));
}

static void add_string(Buffer *out, Text text) {
  JsonOutput json = json_output(out->arena);
  json.text = *out;
  json.out.string(&json.out, NO_KEY, text);
  *out = json.text;
}

static void add_numbers(Buffer *out, const Numbers *numbers) {
  buffer_byte(out, '[');
  EACH(number, *numbers) {
    if (number > numbers->items) buffer_byte(out, ',');
    add_integer(out, *number);
  }
  buffer_byte(out, ']');
}

// Up to the next % or the end, which it gives.
static const char *add_literal(Buffer *out, const char *template) {
  size_t size = (size_t)(strchrnul(template, '%') - template);
  char *restrict added = buffer_room(out, size);
  for (size_t i = 0; i < size; i++) added[i] = (char)(template[i] == '\'' ? '"' : template[i]);
  out->size += size;
  return template + size;
}

void dsl_unchecked(Buffer *out, const char *template, ...) {
  if (out->size && !strchr("[{:", out->data[out->size - 1]) && !strchr("]}", *template)) buffer_byte(out, ',');
  va_list arguments;
  va_start(arguments, template);
  for (const char *at = add_literal(out, template); *at; at = add_literal(out, at + 2)) {
    switch (at[1]) {
      case 'd': add_integer(out, va_arg(arguments, int64_t)); break;
      case 't': add_string(out, va_arg(arguments, Text)); break;
      case 'j': buffer_text(out, va_arg(arguments, Text)); break;
      case 'n': add_numbers(out, va_arg(arguments, const Numbers *)); break;
      default: buffer_text(out, text_of(va_arg(arguments, const char *)));
    }
  }
  va_end(arguments);
}

const Json *reply_member(const Json *object, const char *key) {
  const Json *member = json_get(object, key);
  if (!member) fail(UNAVAILABLE, "the reply lacks '%s'", key);
  return member;
}

int64_t reply_integer(const Json *json) {
  enum { SAFE_DIGITS = 18 };
  int64_t plain = 0;
  size_t digits = 0;
  for (; json && digits < MIN(json->text.size, SAFE_DIGITS) && is_digit(json->text.data[digits]); digits++)
    plain = plain * 10 + (json->text.data[digits] - '0');
  if (digits && digits == json->text.size) return plain;
  Rounded number;
  if (!json || !decimal_parse(json->text, 0, &number) || number.inexact || !fits_64_bits(number.floor))
    fail(UNAVAILABLE, "the reply has something else where an integer belongs");
  return (int64_t)number.floor;
}
