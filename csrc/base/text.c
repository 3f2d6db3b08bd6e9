#include "base/text.h"

#include "base/deadline.h"

#include <stdio.h>
#include <unicode/utf8.h>

int text_shown_size(Text text) {
  enum { LONGEST = 100 };
  if (text.size <= LONGEST) return (int)text.size;
  int size = LONGEST;
  while (size > 0 && U8_IS_TRAIL(text.data[size])) size--;
  return size;
}

int text_order(const void *a, const void *b) {
  return text_compare(*(const Text *)a, *(const Text *)b);
}

bool text_ends_with(Text text, Text suffix) {
  return text.size >= suffix.size && text_equal(text_after(text, text.size - suffix.size), suffix);
}

bool text_contains(Text text, Text part) {
  return part.size == 0 || (text.size >= part.size && memmem(text.data, text.size, part.data, part.size));
}

static size_t after_character(Text text, size_t at) {
  do at++;
  while (at < text.size && (text.data[at] & 0xc0) == 0x80);
  return at;
}

// Only the last % ever needs to take more, so that is all the backtracking there is.
bool text_is_like(Text text, Text pattern) {
  enum { LONG_TRY = 16 };
  size_t at = 0, next = 0, after_run = 0, run_end = 0;
  while (at < text.size) {
    int wanted = next < pattern.size ? pattern.data[next] : 0;
    size_t plain = next + (wanted == '\\' && next + 1 < pattern.size);
    if (wanted == '%') {
      after_run = ++next;
      run_end = at;
    } else if (wanted == '_') {
      at = after_character(text, at);
      next++;
    } else if (next < pattern.size && pattern.data[plain] == text.data[at]) {
      at++;
      next = plain + 1;
    } else if (after_run) {
      if (next - after_run > LONG_TRY) deadline_spend(next - after_run);
      at = run_end = after_character(text, run_end);
      next = after_run;
    } else {
      return false;
    }
  }
  while (next < pattern.size && pattern.data[next] == '%') next++;
  return next == pattern.size;
}

Text like_tidy(Arena *arena, Text pattern) {
  char *tidied = arena_alloc(arena, pattern.size);
  size_t size = 0;
  bool after_run = false;
  for (size_t at = 0; at < pattern.size; at++) {
    char byte = pattern.data[at];
    if (byte != '%' || !after_run) tidied[size++] = byte;
    if (byte == '\\' && at + 1 < pattern.size) tidied[size++] = pattern.data[++at];
    after_run = byte == '%';
  }
  return (Text){tidied, size};
}

static bool is_special(char byte) {
  return byte == '%' || byte == '_' || byte == '\\';
}

Text like_take_literal(Text *pattern) {
  while (pattern->size && is_special(*pattern->data)) *pattern = text_after(*pattern, 1);
  Text literal = {pattern->data, 0};
  while (literal.size < pattern->size && !is_special(literal.data[literal.size])) literal.size++;
  *pattern = text_after(*pattern, literal.size);
  return literal;
}

bool texts_have(const Texts *texts, Text text) {
  EACH(item, *texts)
    if (text_equal(*item, text)) return true;
  return false;
}

Text text_copy(Arena *arena, Text text) {
  return (Text){arena_copy(arena, text.data, text.size), text.size};
}

const char *text_format(Arena *arena, const char *format, ...) {
  char formatted[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(formatted, sizeof formatted, format, arguments);
  va_end(arguments);
  return arena_copy(arena, formatted, strlen(formatted) + 1);
}

int32_t text_next_character(Text text, size_t *at) {
  const uint8_t *bytes = (const uint8_t *)text.data + *at;
  int32_t used = 0;
  int32_t available = (int32_t)MIN(text.size - *at, (size_t)U8_MAX_LENGTH);
  UChar32 character;
  U8_NEXT(bytes, used, available, character);
  *at += (size_t)used;
  return character;
}

size_t text_valid_size(Text text) {
  for (size_t at = 0; at < text.size;) {
    uint64_t eight = UINT64_MAX;
    if (text.size - at >= sizeof eight) memcpy(&eight, text.data + at, sizeof eight);
    size_t start = at;
    if (!(eight & 0x8080808080808080U))
      at += sizeof eight;
    else if (text_next_character(text, &at) < 0)
      return start;
  }
  return text.size;
}

uint64_t text_hash(Text text) {
  uint64_t hash = text.size;
  size_t at = 0;
  for (uint64_t eight; at + sizeof eight <= text.size; at += sizeof eight) {
    memcpy(&eight, text.data + at, sizeof eight);
    hash = scramble(hash ^ eight);
  }
  uint64_t rest = 0;
  for (; at < text.size; at++) rest = rest << 8 | (uint8_t)text.data[at];
  return scramble(hash ^ rest << 8);
}
