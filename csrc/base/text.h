// A view of bytes, usually UTF-8. It may hold NULs and has no terminator.
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
  const char *data;
  size_t size;
} Text;

typedef VECTOR(Text) Texts;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})

// For messages: `fail(code, "no " QUOTED, SHOW(name))`. A long text is cut between characters.
#define QUOTED "'%.*s'"
#define SHOW(text) text_shown_size(text), (text).data ? (text).data : ""
int text_shown_size(Text text);

static inline Text text_of(const char *string) {
  return (Text){string, strlen(string)};
}

static inline bool text_equal(Text a, Text b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

// By bytes, which for UTF-8 is by code point.
static inline int text_compare(Text a, Text b) {
  size_t shared = MIN(a.size, b.size);
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : COMPARE(a.size, b.size);
}

static inline bool text_starts_with(Text text, Text prefix) {
  return text.size >= prefix.size && text_equal((Text){text.data, prefix.size}, prefix);
}

static inline Text text_after(Text text, size_t skipped) {
  return (Text){text.data + skipped, text.size - skipped};
}

static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

int text_order(const void *a, const void *b); // for qsort
bool text_ends_with(Text text, Text suffix);
bool text_contains(Text text, Text part);

// In the pattern, % is any run of characters and _ is one. A backslash makes the next a plain one.
bool text_is_like(Text text, Text pattern);

// The same pattern, with one % for each run of them.
Text like_tidy(Arena *arena, Text pattern);

// The next piece of the pattern that every match contains. Empty at the end.
Text like_take_literal(Text *pattern);
bool texts_have(const Texts *texts, Text text);
Text text_copy(Arena *arena, Text text);
const char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

// The code point at `*at`, which moves past it. Negative if the bytes there are no character.
int32_t text_next_character(Text text, size_t *at);

// How many leading bytes are well-formed UTF-8.
size_t text_valid_size(Text text);

// Stored in catalogs, so it never changes.
uint64_t text_hash(Text text);

// A bijection that scatters the bits of a number.
static inline uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 32)) * 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 29)) * 0xbf58476d1ce4e5b9U;
  return x ^ (x >> 32);
}
