// A stored key and its value. Each value ends with a checksum: the hash of its key plus that of its other bytes.
#pragma once

#include "base/text.h"

enum { MAX_KEY_BYTES = 511 };

typedef uint64_t Checksum;

// Before the checksum is verified.
typedef struct {
  Text key, unverified; // `key.data` is NULL where there is none
} Entry;

Checksum checksum_of_part(Text key_or_value);

// Without its checksum. It has no data if it is damaged.
Text entry_sound_value(Entry entry);
