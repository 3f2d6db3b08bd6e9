#include "embedded/index/lane.h"

static size_t width_for(uint64_t spread) {
  if (spread <= UINT8_MAX) return spread ? 1 : 0;
  if (spread <= UINT16_MAX) return 2;
  return spread <= UINT32_MAX ? 4 : 8;
}

INLINE void store_distances(const Lane *lane, const int64_t *numbers, size_t count, char *out) {
  for (size_t i = 0; i < count; i++) {
    uint64_t distance = (uint64_t)numbers[i] - (uint64_t)lane->bounds.low;
    memcpy(out + i * lane->width, &distance, lane->width);
  }
}

void lane_encode(Buffer *buffer, const int64_t *numbers, size_t count) {
  assert(count); // or its bounds would be the wrong way round
  Interval bounds = NO_NUMBERS;
  for (size_t i = 0; i < count; i++) bounds = (Interval){MIN(bounds.low, numbers[i]), MAX(bounds.high, numbers[i])};
  uint64_t spread = (uint64_t)bounds.high - (uint64_t)bounds.low;
  Lane lane = {.bounds = bounds, .width = width_for(spread)};
  buffer_signed(buffer, bounds.low);
  buffer_varint(buffer, spread);
  char *out = buffer_room(buffer, count * lane.width);
  WITH_KNOWN_WIDTH(&lane, store_distances, numbers, count, out)
  buffer->size += count * lane.width;
}

Lane lane_take(Text *rest, size_t count) {
  int64_t low = take_signed(rest);
  uint64_t spread = take_varint(rest);
  size_t width = width_for(spread);
  return (Lane){{low, (int64_t)((uint64_t)low + spread)},
                take_bytes(rest, count * width).data,
                width,
                width ? UINT64_MAX >> (64 - 8 * width) : 0};
}
