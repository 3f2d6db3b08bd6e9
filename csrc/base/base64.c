#include "base/base64.h"

#include "base/buffer.h"

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

Text base64_encode(Arena *arena, Text bytes) {
  size_t size = (bytes.size + 2) / 3 * 4, at = 0;
  char *text = memset(arena_alloc(arena, size), '=', size);
  uint32_t waiting = 0, bits = 0;
  for (size_t i = 0; i < bytes.size; i++) {
    waiting = waiting << 8 | (unsigned char)bytes.data[i];
    for (bits += 8; bits >= 6; bits -= 6) text[at++] = DIGITS[waiting >> (bits - 6) & 63];
  }
  if (bits) text[at] = DIGITS[waiting << (6 - bits) & 63];
  return (Text){text, size};
}

static uint32_t digit_value(char digit) {
  if (is_letter(digit)) return (uint32_t)(digit >= 'a' ? digit - 'a' + 26 : digit - 'A');
  if (is_digit(digit)) return (uint32_t)(digit - '0' + 52);
  if (digit != '+' && digit != '/') fail_damaged();
  return digit == '+' ? 62 : 63;
}

Text base64_decode(Arena *arena, Text text) {
  char *bytes = arena_alloc(arena, text.size);
  size_t size = 0;
  uint32_t waiting = 0, bits = 0;
  for (size_t i = 0; i < text.size && text.data[i] != '='; i++) {
    waiting = waiting << 6 | digit_value(text.data[i]);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes[size++] = (char)(waiting >> bits);
  }
  return (Text){bytes, size};
}
