// Bytes that grow in an arena, and a checked reader of what was stored. Start a Buffer with `{.arena = arena}`.
#pragma once

#include "base/text.h"

typedef struct {
  Arena *arena;
  char *data;
  size_t size, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t more);

// Room for `size` bytes at the end; the caller adds what it used to `buffer->size`.
static inline char *buffer_room(Buffer *buffer, size_t size) {
  if (buffer->capacity - buffer->size <= size) buffer_grow(buffer, size);
  return buffer->data + buffer->size;
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
  if (size) memcpy(buffer_room(buffer, size), bytes, size);
  buffer->size += size;
}

static inline void buffer_byte(Buffer *buffer, char byte) {
  *buffer_room(buffer, 1) = byte;
  buffer->size++;
}

static inline void buffer_text(Buffer *buffer, Text text) {
  buffer_add(buffer, text.data, text.size);
}

static inline Text buffer_view(const Buffer *buffer) {
  return (Text){buffer->data ? buffer->data : "", buffer->size};
}

void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

// Seven bits a byte, so small numbers are short.
static inline void buffer_varint(Buffer *buffer, uint64_t number) {
  char *start = buffer_room(buffer, 10);
  char *at = start;
  for (; number >= 0x80; number >>= 7) *at++ = (char)(number | 0x80);
  *at++ = (char)number;
  buffer->size += (size_t)(at - start);
}

static inline void buffer_signed(Buffer *buffer, int64_t number) {
  buffer_varint(buffer, (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

static inline void buffer_sized(Buffer *buffer, Text text) {
  buffer_varint(buffer, text.size);
  buffer_text(buffer, text);
}

// The readers take from the front of `rest`.

noreturn void fail_damaged(void);

static inline Text take_bytes(Text *rest, size_t size) {
  if (size > rest->size) fail_damaged();
  Text taken = {rest->data, size};
  *rest = text_after(*rest, size);
  return taken;
}

typedef struct {
  uint64_t number;
  size_t size;
} Varint;

Varint varint_at(Text text);

// Those of up to four bytes take no loop.
static inline __attribute__((always_inline)) uint64_t take_varint(Text *rest) {
  const unsigned char *bytes = (const unsigned char *)rest->data;
  if (rest->size && bytes[0] < 0x80) {
    *rest = text_after(*rest, 1);
    return bytes[0];
  }
  uint64_t word = 0;
  if (rest->size >= sizeof word) memcpy(&word, bytes, sizeof word);
  uint64_t ends = ~word & 0x80808080U; // the last byte is the first without its top bit
  if (!word || !ends) {
    Varint taken = varint_at(*rest);
    *rest = text_after(*rest, taken.size);
    return taken.number;
  }
  *rest = text_after(*rest, (size_t)__builtin_ctzll(ends) / 8 + 1);
  word &= ends ^ (ends - 1);
  return (word & 0x7f) | (word >> 1 & 0x7f << 7) | (word >> 2 & 0x7f << 14) | (word >> 3 & 0x7f << 21);
}

static inline int64_t take_signed(Text *rest) {
  uint64_t folded = take_varint(rest);
  return (int64_t)(folded >> 1 ^ (0 - (folded & 1)));
}

static inline Text take_sized(Text *rest) {
  return take_bytes(rest, take_varint(rest));
}

// A number of items that follow, each of at least a byte.
static inline size_t take_count(Text *rest) {
  uint64_t count = take_varint(rest);
  if (count > rest->size) fail_damaged();
  return count;
}
