#include "change/blame.h"

static const Origin *latest_origin(const TypeChanges *type, const Numbers *keys) {
  for (size_t i = type->origins.count; i-- > 0;)
    if (numbers_have(keys, type->origins.items[i].pk)) return &type->origins.items[i];
  return NULL;
}

int32_t blame_latest(const TypeChanges *type, Numbers keys) {
  numbers_make_set(&keys);
  const Origin *origin = latest_origin(type, &keys);
  return origin ? origin->pk : (int32_t)keys.items[0];
}

void blame(const ChangeSet *set, const TypeChanges *type, int32_t pk, const char *format, ...) {
  const Origin *origin = latest_origin(type, &(Numbers){&(int64_t){pk}, 1, 1});
  Buffer place = {.arena = set->batch};
  if (origin && origin->source) {
    buffer_text(&place, set->sources.items[origin->source - 1]);
    buffer_format(&place, "%zu: ", origin->line);
  }
  buffer_format(&place, "%.*s %d", SHOW(type->name), pk);
  buffer_byte(&place, '\0');
  va_list arguments;
  va_start(arguments, format);
  fail_at(origin ? INVALID_ENTITY : INVALID_SCHEMA, place.data, format, arguments);
}
