#include "base/case.h"

#include "base/buffer.h"
#include "base/deadline.h"

#include <unicode/uchar.h>
#include <unicode/uset.h>
#include <unicode/utf8.h>

static int32_t fold(int32_t character) {
  return character < 0 ? character : u_foldCase(character, U_FOLD_CASE_DEFAULT);
}

Text case_fold(Arena *arena, Text text) {
  Buffer folded = {.arena = arena};
  for (size_t at = 0, from = 0; at < text.size; from = at) {
    int32_t character = fold(text_next_character(text, &at));
    char bytes[U8_MAX_LENGTH];
    size_t size = 0;
    if (character >= 0) U8_APPEND_UNSAFE(bytes, size, character);
    buffer_text(&folded, size ? (Text){bytes, size} : (Text){text.data + from, at - from});
  }
  return folded.size ? buffer_view(&folded) : TEXT("");
}

// Compares as far as `folded` goes, and moves `*at` past what is alike.
static int compare_start(Text text, size_t *at, Text folded) {
  for (size_t next = 0; next < folded.size;) {
    if (*at == text.size) return -1;
    int32_t found = fold(text_next_character(text, at)), wanted = text_next_character(folded, &next);
    if (found != wanted) return COMPARE(found, wanted);
  }
  return 0;
}

int case_compare(Text text, Text folded) {
  size_t at = 0;
  int order = compare_start(text, &at, folded);
  return order ? order : at < text.size;
}

bool case_starts_with(Text text, Text folded) {
  return !compare_start(text, &(size_t){0}, folded);
}

bool case_contains(Text text, Text folded) {
  enum { LONG_TRY = 16 };
  for (size_t start = 0;; text_next_character(text, &start)) {
    size_t at = start;
    if (!compare_start(text, &at, folded)) return true;
    if (start == text.size) return false;
    if (at - start > LONG_TRY) deadline_spend(at - start);
  }
}

static void close_set(void *set) {
  uset_close(set);
}

Numbers case_foldings(Arena *arena, const Texts *folded) {
  void **held = arena_defer(arena, close_set);
  USet *set = *held = uset_openEmpty();
  if (!set) fail(LIMIT, "out of memory");
  EACH(text, *folded)
    for (size_t at = 0; at < text->size;) uset_add(set, text_next_character(*text, &at));
  uset_closeOver(set, USET_CASE_INSENSITIVE);
  uset_removeAllStrings(set);
  Numbers pairs = {0};
  for (int32_t i = 0; i < uset_getItemCount(set); i++) {
    UChar32 first = 0, last = -1;
    uset_getItem(set, i, &first, &last, NULL, 0, &(UErrorCode){U_ZERO_ERROR});
    for (UChar32 character = first; character <= last; character++) {
      if (fold(character) == character) continue;
      *PUSH(arena, pairs) = character;
      *PUSH(arena, pairs) = fold(character);
    }
  }
  return pairs;
}
