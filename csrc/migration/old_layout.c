#include "migration/old_layout.h"

#include "embedded/store/layout.h"

enum { NUMBERS_IN_HEAD_1 = 5, MORE_FOLLOWS = 0x80 };

Key old_key(uint32_t type, OldKind kind) {
  Key key = {0};
  key_add_number(&key, type, 4);
  key_add_number(&key, kind, 1);
  return key;
}

uint64_t format_of_head(Entry entry) {
  Key head = old_key(0, OLD_HEAD);
  if (!text_equal(entry.key, key_text(&head)) || !text_starts_with(entry.unverified, FILE_SIGNATURE)) return 0;
  Text numbers = text_after(entry.unverified, FILE_SIGNATURE.size);
  if (entry_sound_value(entry).data) return take_varint(&numbers);
  // Its length tells a head that has no checksum from one that is damaged.
  size_t count = 0;
  for (size_t i = 0; i < numbers.size; i++) count += !(numbers.data[i] & MORE_FOLLOWS);
  return count == NUMBERS_IN_HEAD_1 && numbers.data[0] == 1;
}

Text old_value(uint64_t format, Entry entry) {
  if (format != 1) return entry_sound_value(entry);
  Text value = entry.unverified;
  if (key_number(entry.key, 4, 1) != OLD_RECORD) return value;
  for (size_t i = 0; i < value.size; i++)
    if (!(value.data[i] & MORE_FOLLOWS)) return text_after(value, i + 1);
  return (Text){0};
}
