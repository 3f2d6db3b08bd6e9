#include "base/terminal.h"

#include "base/buffer.h"

#include <unicode/uchar.h>

size_t terminal_columns(Text text) {
  size_t width = 0;
  for (size_t at = 0; at < text.size;) {
    UChar32 character = text_next_character(text, &at);
    if (character < 0) character = '?';
    if (U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) continue;
    int32_t class = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    width += class == U_EA_WIDE || class == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

// Controls, line separators, and the marks that turn the direction of the text after them.
static bool is_obeyed(UChar32 character) {
  return u_charType(character) == U_CONTROL_CHAR || (character >= 0x2028 && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

Text terminal_escape(Arena *arena, Text text) {
  Buffer shown = {.arena = arena};
  for (size_t at = 0; at < text.size;) {
    size_t start = at;
    UChar32 character = text_next_character(text, &at);
    if (character < 0)
      buffer_text(&shown, TEXT("\uFFFD"));
    else if (!is_obeyed(character))
      buffer_add(&shown, text.data + start, at - start);
    else if (character == '\n' || character == '\r' || character == '\t')
      buffer_format(&shown, "\\%c", character == '\n' ? 'n' : character == '\r' ? 'r' : 't');
    else
      buffer_format(&shown, "\\u%04x", (unsigned)character);
  }
  return buffer_view(&shown);
}
