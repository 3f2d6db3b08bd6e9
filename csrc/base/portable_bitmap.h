// Sets of keys in Roaring's portable format, which other languages and OpenSearch read.
#pragma once

#include "base/numbers.h"
#include "base/text.h"

#include <roaring/roaring.h>

// An empty one, which lasts as long as the arena.
roaring_bitmap_t *bitmap_in(Arena *arena);

Text portable_write(Arena *arena, const roaring_bitmap_t *bitmap);
Text portable_write_keys(Arena *arena, const Numbers *keys); // but for those below 0

// Adds the keys of `bytes`. Fails with INVALID_FILE unless they are one whole and sound bitmap of 31-bit keys.
// CRoaring's own reader trusts what is inside a container, and misbehaves later if that is wrong.
void portable_read(Text bytes, roaring_bitmap_t *into);
