#include "analysis/codes.h"

enum { MIN_BARCODE_DIGITS = 7, MAX_PARTS = 8 };

static Text without_leading_zeros(Text code) {
  for (size_t i = 0; i < code.size; i++)
    if (!is_digit(code.data[i])) return code;
  Text rest = code;
  while (rest.size && *rest.data == '0') rest = text_after(rest, 1);
  return rest.size >= MIN_BARCODE_DIGITS ? rest : code;
}

Texts code_spellings(Arena *arena, const Token *first, size_t count) {
  Text code = tokens_as_code(arena, first, count), shortest = without_leading_zeros(code);
  return (Texts){arena_copy(arena, (Text[]){code, shortest}, 2 * sizeof code), shortest.size < code.size ? 2 : 1, 2};
}

Texts code_parts(Arena *arena, Tokens tokens) {
  Texts parts = {0};
  for (size_t i = 1; i < tokens.count && parts.count < MAX_PARTS; i++) {
    if (tokens.items[i].gap == GAP_NONE) continue;
    Text rest = tokens_as_code(arena, &tokens.items[i], tokens.count - i);
    if (text_length(rest) < MIN_CODE_START) break;
    *PUSH(arena, parts) = rest;
  }
  return parts;
}
