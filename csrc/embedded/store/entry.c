#include "embedded/store/entry.h"

#include <xxhash.h>

Checksum checksum_of_part(Text key_or_value) {
  return XXH3_64bits(key_or_value.data, key_or_value.size);
}

Text entry_sound_value(Entry entry) {
  if (entry.unverified.size < sizeof(Checksum)) return (Text){0};
  Text value = {entry.unverified.data, entry.unverified.size - sizeof(Checksum)};
  Checksum expected = checksum_of_part(entry.key) + checksum_of_part(value);
  return memcmp(value.data + value.size, &expected, sizeof expected) == 0 ? value : (Text){0};
}
