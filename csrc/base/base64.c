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

// One more than the value of each digit, so 0 for any other byte.
static uint8_t VALUES[256];

__attribute__((constructor)) static void fill_values(void) {
  for (size_t i = 0; DIGITS[i]; i++) VALUES[(unsigned char)DIGITS[i]] = (uint8_t)(i + 1);
}

static uint32_t digit_value(char digit) {
  uint32_t value = VALUES[(unsigned char)digit];
  if (!value) fail_damaged();
  return value - 1;
}

Text base64_decode(Arena *arena, Text text) {
  char *bytes = arena_alloc(arena, text.size);
  size_t size = 0;
  uint32_t waiting = 0, bits = 0;
  size_t i = 0;
  for (; i + 4 < text.size; i += 4) {
    const char *at = text.data + i;
    uint32_t three = digit_value(at[0]) << 18 | digit_value(at[1]) << 12 | digit_value(at[2]) << 6 | digit_value(at[3]);
    for (int shift = 16; shift >= 0; shift -= 8) bytes[size++] = (char)(three >> shift);
  }
  for (; i < text.size && text.data[i] != '='; i++) {
    waiting = waiting << 6 | digit_value(text.data[i]);
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes[size++] = (char)(waiting >> bits);
  }
  return (Text){bytes, size};
}
