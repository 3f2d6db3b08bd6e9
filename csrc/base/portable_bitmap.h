// Sets of keys in Roaring's portable format, which other languages and OpenSearch read.
#pragma once

#include "base/numbers.h"
#include "base/text.h"

#include <roaring/roaring.h>

// CRoaring crashes when an allocation fails, so ask this first: whether there is memory to change one container of the
// bitmap, and `more` bytes.
bool bitmap_has_room(const roaring_bitmap_t *bitmap, size_t more);
void bitmap_need_room(const roaring_bitmap_t *bitmap, size_t more); // or fails

// The most that a bitmap made from this one takes.
size_t bitmap_bytes(const roaring_bitmap_t *bitmap);

// An empty one, which lasts as long as the arena.
roaring_bitmap_t *bitmap_in(Arena *arena);

Text portable_write(Arena *arena, const roaring_bitmap_t *bitmap);
Text portable_write_keys(Arena *arena, const Numbers *keys); // but for those below 0

// Adds the keys of `bytes`. Fails with INVALID_FILE unless they are one whole and sound bitmap of 31-bit keys.
// CRoaring's own reader trusts what is inside a container, and misbehaves later if that is wrong.
void portable_read(Text bytes, roaring_bitmap_t *into);
