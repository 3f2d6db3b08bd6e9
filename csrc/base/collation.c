#include "base/collation.h"

#include <unicode/ucol.h>
#include <unicode/ustring.h>

static void check(UErrorCode status) {
  if (U_FAILURE(status)) fail(STORAGE, "ICU cannot make a sort key: %s", u_errorName(status));
}

static void close_collator(void *collator) {
  ucol_close(collator);
}

static const UCollator *collator_for(Collators *collators, Text locale, bool numeric) {
  MapEntry *entry = map_entry(collators->arena, &collators->by_locale[numeric], locale.size ? locale : TEXT("root"));
  if (!entry->pointer) {
    void **owned = arena_defer(collators->arena, close_collator);
    UErrorCode status = U_ZERO_ERROR;
    *owned = ucol_open(text_format(collators->arena, "%.*s", SHOW(entry->key)), &status);
    if (numeric) ucol_setAttribute(*owned, UCOL_NUMERIC_COLLATION, UCOL_ON, &status);
    check(status);
    entry->pointer = *owned;
  }
  return entry->pointer;
}

Text collation_key(Collators *collators, Arena *arena, Text locale, bool numeric, Text text) {
  const UCollator *collator = collator_for(collators, locale, numeric);
  int32_t capacity = (int32_t)text.size + 1;
  UChar *units = RAW_ARRAY(arena, UChar, (size_t)capacity);
  int32_t unit_count;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(units, capacity, &unit_count, text.data, (int32_t)text.size, &status);
  check(status);

  for (capacity += 32;;) {
    uint8_t *key = arena_alloc(arena, (size_t)capacity);
    int32_t needed = ucol_getSortKey(collator, units, unit_count, key, capacity);
    if (!needed) check(U_MEMORY_ALLOCATION_ERROR);
    if (needed <= capacity) return (Text){(const char *)key, (size_t)needed - 1};
    capacity = needed;
  }
}

uint32_t collation_version(void) {
  UVersionInfo version;
  u_getVersion(version);
  return (uint32_t)version[0] << 8 | version[1];
}
