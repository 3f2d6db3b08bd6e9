#include "base/buffer.h"

#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t more) {
  size_t capacity = MAX(buffer->size + more + 1, MAX(buffer->capacity * 2, 256));
  char *moved = arena_alloc(buffer->arena, capacity);
  buffer->data = buffer->size ? memcpy(moved, buffer->data, buffer->size) : moved;
  buffer->capacity = capacity;
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  char *room = buffer_room(buffer, MESSAGE_BYTES);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(room, MESSAGE_BYTES, format, arguments);
  va_end(arguments);
  buffer->size += strlen(room);
}

void fail_damaged(void) {
  fail(STORAGE, "the catalog is damaged: a stored value cannot be read");
}

Varint varint_at(Text text) {
  uint64_t number = 0;
  for (size_t i = 0; i < text.size && i < 10; i++) {
    number |= (uint64_t)(text.data[i] & 0x7f) << (7 * i);
    if (!(text.data[i] & 0x80)) return (Varint){number, i + 1};
  }
  fail_damaged();
}
