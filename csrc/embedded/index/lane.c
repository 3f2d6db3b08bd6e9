#include "embedded/index/lane.h"

#include "embedded/index/bits.h"
#include "embedded/index/vector.h"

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

INLINE void match_all(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  for (size_t first = 0; first < count; first += 64) {
    uint64_t word = 0;
    for (size_t i = MIN(count, first + 64); i-- > first;) word = word << 1 | (lane_distance(lane, i) - low <= spread);
    bits[first / 64] = word;
  }
}

static void match(const Lane *lane, size_t count, Interval wanted, uint64_t *bits) {
  uint64_t low = (uint64_t)wanted.low - (uint64_t)lane->bounds.low,
           spread = (uint64_t)wanted.high - (uint64_t)wanted.low;
  if (wanted.low > wanted.high)
    memset(bits, 0, words_for(count) * sizeof *bits);
  else if (!vector_match(lane, count, low, spread, bits))
    WITH_KNOWN_WIDTH(lane, match_all, count, low, spread, bits)
}

void lane_check_bounds(const Lane *lane, size_t count) {
  if (lane->bounds.low > lane->bounds.high) fail_damaged();
  for (size_t first = 0; lane->width && first < count; first += CHUNK_ROWS) {
    const Lane part = lane_from(lane, first);
    size_t size = MIN(count - first, (size_t)CHUNK_ROWS);
    Mask within = {0};
    match(&part, size, lane->bounds, within.words);
    if (mask_count(&within) != size) fail_damaged();
  }
}

void lane_match(const Lane *lane, size_t count, Interval wanted, uint64_t *bits) {
  wanted = interval_overlap(wanted, lane->bounds);
  if (!interval_equal(wanted, lane->bounds)) {
    match(lane, count, wanted, bits);
    return;
  }
  memset(bits, 0xff, words_for(count) * sizeof *bits);
  if (count % 64) bits[count / 64] &= bits_below(count);
}

void numbers_match(const int64_t *numbers, size_t count, Interval wanted, uint64_t *bits) {
  Lane lane = lane_of_numbers(numbers);
  match(&lane, count, wanted, bits);
}

void numbers_lower(int64_t *numbers, const int64_t *others, size_t count, int64_t low) {
  if (vector_lower(numbers, others, count, low)) return;
  for (size_t i = 0; i < count; i++) numbers[i] = lower_from(low, numbers[i], others[i]);
}

void numbers_fill(int64_t *numbers, size_t count, int64_t number) {
  if (vector_fill(numbers, count, number)) return;
  for (size_t i = 0; i < count; i++) numbers[i] = number;
}
