#include "embedded/index/lane_scan.h"

#include "embedded/index/bits.h"
#include "embedded/index/vector.h"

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

void weights_raise(uint16_t *weights, const char *bits, size_t words, const uint8_t *listed, uint16_t share) {
  if (vector_raise_weights(weights, bits, words, listed, share)) return;
  for (size_t i = 0; i < words; i++, weights += 64)
    for (uint64_t rest = ((const Stored64 *)bits)[i]; rest; rest &= rest - 1) {
      uint16_t *weight = &weights[__builtin_ctzll(rest)], other = listed ? (uint16_t)(*listed++ * share) : share;
      *weight = MAX(*weight, other);
    }
}

void weights_add(int32_t *restrict scores, uint16_t *restrict weights, size_t count, int32_t worth) {
  if (vector_add_weights(scores, weights, count, worth)) return;
  for (size_t i = 0; i < count / 8 * 8; i++) {
    scores[i] += weights[i] * worth;
    weights[i] = 0;
  }
}
