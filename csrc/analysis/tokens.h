// Cuts a text into tokens: runs of letters, and numbers, without their case, accents and width.
#pragma once

#include "base/text.h"

enum { MAX_TOKEN_BYTES = 64 }; // a longer one is known by its start

// What stands between a token and the one before it.
typedef enum {
  GAP_NONE,        // 18v, and scripts without spaces
  GAP_PUNCTUATION, // t-shirt
  GAP_SPACE,       // head set
  GAP_BOTH,        // red, green; also before the first token
} Gap;

typedef struct {
  Text text;
  uint32_t from, to; // its bytes in the original, without `to`
  Gap gap;
  bool is_number;
} Token;

typedef VECTOR(Token) Tokens;

// Start with `{.arena = arena}`. ICU's dictionaries open on first use, and close with the arena.
typedef struct {
  Arena *arena;
  void *breaker;
} Tokenizer;

// Bytes that are no UTF-8 count as punctuation.
Tokens tokens_of(Tokenizer *tokenizer, Arena *arena, Text text);

// The texts of `count` tokens as one, up to MAX_TOKEN_BYTES.
Text tokens_joined(Arena *arena, const Token *first, size_t count);

// The same for a code, in which not even a decimal point counts.
Text tokens_as_code(Arena *arena, const Token *first, size_t count);

// With its accents.
Text text_lowered(Arena *arena, Text text);

// The longest start of at most `size` bytes that ends between characters.
Text text_cut(Text text, size_t size);

size_t text_length(Text text); // in characters
