#include "base/encoding.h"

#include "base/buffer.h"

#include <errno.h>
#include <iconv.h>
#include <unicode/ucasemap.h>

static void close_converter(void *converter) {
  iconv_close(converter);
}

Decoded text_decode(Arena *arena, Text bytes, const char *encoding) {
  void **owned = arena_defer(arena, close_converter);
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    fail(INVALID_FILE, "unknown encoding " QUOTED "; `iconv -l` lists them", SHOW(text_of(encoding)));
  *owned = converter;

  Buffer decoded = {.arena = arena};
  char *from = (char *)bytes.data;
  for (int problem = E2BIG; bytes.size && problem == E2BIG;) {
    size_t room = bytes.size + bytes.size / 8 + 16;
    char *to = buffer_room(&decoded, room);
    problem = iconv(converter, &from, &bytes.size, &to, &room) == SIZE_MAX ? errno : 0;
    decoded.size = (size_t)(to - decoded.data);
  }
  return (Decoded){buffer_view(&decoded), !bytes.size};
}

static void close_case_map(void *map) {
  ucasemap_close(map);
}

Text text_lower(Arena *arena, Text text) {
  UErrorCode status = U_ZERO_ERROR;
  void **map = arena_defer(arena, close_case_map);
  *map = ucasemap_open("", 0, &status);
  int32_t room = (int32_t)MIN(2 * text.size, (size_t)INT32_MAX);
  char *lower = arena_alloc(arena, (size_t)room);
  int32_t size = ucasemap_utf8ToLower(*map, lower, room, text.data, (int32_t)text.size, &status);
  if (U_FAILURE(status)) fail(LIMIT, "a text cannot be put in lower case: %s", u_errorName(status));
  return (Text){lower, (size_t)size};
}
