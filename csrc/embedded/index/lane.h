// A stored array of numbers: each is kept as its distance from the lowest, in as few bytes as the highest needs.
#pragma once

#include "base/buffer.h"
#include "base/numbers.h"

// LMDB does not align its values.
typedef uint16_t Stored16 __attribute__((aligned(1), may_alias));
typedef uint64_t Stored64 __attribute__((aligned(1), may_alias));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes are stored as a little-endian machine holds them");

// A lane is followed by this many bytes of its chunk, so that it can be read in whole words and vectors.
enum { LANE_SLACK = 64 };

typedef struct {
  Interval bounds;
  const char *distances;
  size_t width;  // 0 (they are all equal), 1, 2, 4 or 8
  uint64_t mask; // of that many bytes
} Lane;

#define INLINE static inline __attribute__((always_inline))

// The same few instructions for every width, so that loops over several lanes do not branch.
INLINE uint64_t lane_distance(const Lane *lane, size_t i) {
  return *(const Stored64 *)(lane->distances + i * lane->width) & lane->mask;
}

INLINE int64_t lane_at(const Lane *lane, size_t i) {
  return (int64_t)((uint64_t)lane->bounds.low + lane_distance(lane, i));
}

// Reads numbers in memory as a lane, whose bounds then mean nothing.
INLINE Lane lane_of_numbers(const int64_t *numbers) {
  return (Lane){{0, 0}, (const char *)numbers, sizeof *numbers, UINT64_MAX};
}

// Has that number at every position.
INLINE Lane lane_of_one_number(int64_t number) {
  static const uint64_t no_distance = 0;
  return (Lane){{number, number}, (const char *)&no_distance, 0, 0};
}

// A copy of a lane that has that width, which the compiler then knows.
#define LANE_OF_WIDTH(lane, bytes) ((Lane){(lane)->bounds, (lane)->distances, bytes, UINT64_MAX >> (64 - 8 * (bytes))})

// Calls an INLINE function with such a copy, for the tightest loops.
#define WITH_KNOWN_WIDTH(lane, function, ...)                                                                          \
  switch ((lane)->width) {                                                                                             \
    case 0: function(&(Lane){(lane)->bounds, (lane)->distances, 0, 0}, __VA_ARGS__); break;                            \
    case 1: function(&LANE_OF_WIDTH(lane, 1), __VA_ARGS__); break;                                                     \
    case 2: function(&LANE_OF_WIDTH(lane, 2), __VA_ARGS__); break;                                                     \
    case 4: function(&LANE_OF_WIDTH(lane, 4), __VA_ARGS__); break;                                                     \
    default: function(&LANE_OF_WIDTH(lane, 8), __VA_ARGS__);                                                           \
  }

// The same lane from that number on.
INLINE Lane lane_from(const Lane *lane, size_t first) {
  return (Lane){lane->bounds, lane->distances + first * lane->width, lane->width, lane->mask};
}

void lane_encode(Buffer *buffer, const int64_t *numbers, size_t count);
Lane lane_take(Text *rest, size_t count);

// What is below `low` wraps around, to beyond all that is not.
INLINE int64_t lower_from(int64_t low, int64_t a, int64_t b) {
  return (int64_t)(MIN((uint64_t)a - (uint64_t)low, (uint64_t)b - (uint64_t)low) + (uint64_t)low);
}
