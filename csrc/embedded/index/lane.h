// A stored array of numbers: each is kept as its distance from the lowest, in as few bytes as the highest needs.
#pragma once

#include "base/buffer.h"
#include "base/numbers.h"

// LMDB does not align its values.
typedef uint16_t Stored16 __attribute__((aligned(1), may_alias));
typedef uint32_t Stored32 __attribute__((aligned(1), may_alias));
typedef uint64_t Stored64 __attribute__((aligned(1), may_alias));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes are stored as a little-endian machine holds them");

typedef struct {
  Interval bounds;
  const void *distances;
  size_t width; // 0 (they are all equal), 1, 2, 4 or 8
} Lane;

#define INLINE static inline __attribute__((always_inline))

INLINE uint64_t distance_at(const void *distances, size_t width, size_t i) {
  switch (width) {
    case 0: return 0;
    case 1: return ((const uint8_t *)distances)[i];
    case 2: return ((const Stored16 *)distances)[i];
    case 4: return ((const Stored32 *)distances)[i];
    default: return ((const Stored64 *)distances)[i];
  }
}

INLINE int64_t lane_at(const Lane *lane, size_t i) {
  return (int64_t)((uint64_t)lane->bounds.low + distance_at(lane->distances, lane->width, i));
}

// Calls an INLINE function with a copy of the lane whose width the compiler knows, so that its loops do not branch.
#define WITH_KNOWN_WIDTH(lane, function, ...)                                                                          \
  switch ((lane)->width) {                                                                                             \
    case 0: function(&(Lane){(lane)->bounds, (lane)->distances, 0}, __VA_ARGS__); break;                               \
    case 1: function(&(Lane){(lane)->bounds, (lane)->distances, 1}, __VA_ARGS__); break;                               \
    case 2: function(&(Lane){(lane)->bounds, (lane)->distances, 2}, __VA_ARGS__); break;                               \
    case 4: function(&(Lane){(lane)->bounds, (lane)->distances, 4}, __VA_ARGS__); break;                               \
    default: function(&(Lane){(lane)->bounds, (lane)->distances, 8}, __VA_ARGS__);                                     \
  }

void lane_encode(Buffer *buffer, const int64_t *numbers, size_t count);
Lane lane_take(Text *rest, size_t count);

// Writes a bit for each of the first `count` numbers: whether it lies in `wanted`. The rest of the last word is clear.
void lane_match(const Lane *lane, size_t count, Interval wanted, uint64_t *bits);
