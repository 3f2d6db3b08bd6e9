#include "base/encoding.h"

#include "base/buffer.h"
#include "base/limits.h"

#include <errno.h>
#include <iconv.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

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

Text text_fold(Arena *arena, Text text) {
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *folding = unorm2_getNFKCCasefoldInstance(&status);
  if (text.size > MAX_RECORD_BYTES) fail(LIMIT, "a name may take %d MiB at most", MAX_RECORD_BYTES >> 20);
  int32_t size = (int32_t)text.size, count = 0;
  UChar *units = RAW_ARRAY(arena, UChar, text.size + 1);
  u_strFromUTF8WithSub(units, size + 1, &count, text.data, size, '?', NULL, &status);
  int32_t room = unorm2_normalize(folding, units, count, NULL, 0, &(UErrorCode){status}) + 1;
  UChar *folded = RAW_ARRAY(arena, UChar, (size_t)room);
  count = unorm2_normalize(folding, units, count, folded, room, &status);
  char *bytes = arena_alloc(arena, 3 * (size_t)room);
  u_strToUTF8(bytes, 3 * room, &size, folded, count, &status);
  if (U_FAILURE(status)) fail(STORAGE, "ICU cannot fold a text: %s", u_errorName(status));
  return (Text){bytes, (size_t)size};
}
