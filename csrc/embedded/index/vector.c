#include "embedded/index/vector.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

static bool has_avx2;

__attribute__((constructor)) static void choose(void) {
  __builtin_cpu_init();
  has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && !getenv("VITRINE_PORTABLE");
}

AVX2 INLINE __m256i load(const char *at) {
  return _mm256_loadu_si256((const __m256i_u *)at);
}

// There is no unsigned comparison, but x <= y exactly when min(x, y) == x.
AVX2 INLINE __m256i within_16(const char *at, uint64_t low, uint64_t spread) {
  __m256i above = _mm256_sub_epi16(load(at), _mm256_set1_epi16((short)low));
  return _mm256_cmpeq_epi16(_mm256_min_epu16(above, _mm256_set1_epi16((short)spread)), above);
}

// A bit for each number of the next 32 bytes, or for a width of 2, of the next 64.
AVX2 INLINE uint32_t match_step(size_t width, const char *at, uint64_t low, uint64_t spread) {
  if (width == 1) {
    __m256i above = _mm256_sub_epi8(load(at), _mm256_set1_epi8((char)low));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8(_mm256_min_epu8(above, _mm256_set1_epi8((char)spread)), above));
  }
  if (width == 2) {
    __m256i packed = _mm256_packs_epi16(within_16(at, low, spread), within_16(at + 32, low, spread));
    return (uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0)));
  }
  if (width == 4) {
    __m256i above = _mm256_sub_epi32(load(at), _mm256_set1_epi32((int)low));
    __m256i within = _mm256_cmpeq_epi32(_mm256_min_epu32(above, _mm256_set1_epi32((int)spread)), above);
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(within));
  }
  // Flipping the top bits turns an unsigned comparison into a signed one.
  __m256i above = _mm256_sub_epi64(load(at), _mm256_set1_epi64x((int64_t)low ^ INT64_MIN));
  __m256i beyond = _mm256_cmpgt_epi64(above, _mm256_set1_epi64x((int64_t)spread ^ INT64_MIN));
  return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(beyond)) ^ 0xf;
}

AVX2 INLINE void match_all(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  size_t step = lane->width <= 2 ? 32 : 32 / lane->width;
  const char *at = lane->distances;
  for (size_t i = 0; i < count / 64; i++) {
    uint64_t word = 0;
#pragma GCC unroll 16
    for (size_t bit = 0; bit < 64; bit += step, at += step * lane->width)
      word |= (uint64_t)match_step(lane->width, at, low, spread) << bit;
    bits[i] = word;
  }
  if (count % 64 == 0) return;
  uint64_t last = 0;
  for (size_t bit = 0; bit < count % 64; bit += step, at += step * lane->width)
    last |= (uint64_t)match_step(lane->width, at, low, spread) << bit;
  bits[count / 64] = last & bits_below(count);
}

AVX2 static void match_avx2(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  WITH_KNOWN_WIDTH(lane, match_all, count, low, spread, bits);
}

bool vector_match(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  if (!has_avx2 || !lane->width) return false;
  match_avx2(lane, count, low, spread, bits);
  return true;
}

// Each half of a byte looks up its count in a table of sixteen.
AVX2 static uint32_t count_shared_avx2(const char *a, const char *b, size_t size) {
  const __m256i table = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i half = _mm256_set1_epi8(0xf), zero = _mm256_setzero_si256();
  __m256i sums = zero;
  for (size_t first = 0; first < size; first += 128) {
    __m256i counts = zero;
#pragma GCC unroll 4
    for (size_t at = 0; at < 128; at += 32) {
      __m256i both = _mm256_and_si256(load(a + first + at), load(b + first + at));
      __m256i low = _mm256_shuffle_epi8(table, _mm256_and_si256(both, half));
      __m256i high = _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16(both, 4), half));
      counts = _mm256_add_epi8(counts, _mm256_add_epi8(low, high));
    }
    sums = _mm256_add_epi64(sums, _mm256_sad_epu8(counts, zero));
  }
  return (uint32_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

bool vector_count_shared(const char *a, const char *b, size_t size, uint32_t *count) {
  if (has_avx2) *count = count_shared_avx2(a, b, size);
  return has_avx2;
}

// As in match_step, the top bits are flipped so that a signed comparison will do.
AVX2 static void lower_avx2(int64_t *numbers, const int64_t *others, size_t count, int64_t low) {
  const __m256i shift = _mm256_set1_epi64x(low ^ INT64_MIN);
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i += 4) {
    __m256i number = load((const char *)(numbers + i)), other = load((const char *)(others + i));
    __m256i is_higher = _mm256_cmpgt_epi64(_mm256_sub_epi64(number, shift), _mm256_sub_epi64(other, shift));
    _mm256_storeu_si256((__m256i_u *)(numbers + i), _mm256_blendv_epi8(number, other, is_higher));
  }
}

bool vector_lower(int64_t *numbers, const int64_t *others, size_t count, int64_t low) {
  if (has_avx2) lower_avx2(numbers, others, count, low);
  return has_avx2;
}

AVX2 static void fill_avx2(int64_t *numbers, size_t count, int64_t number) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i += 4) _mm256_storeu_si256((__m256i_u *)(numbers + i), _mm256_set1_epi64x(number));
}

bool vector_fill(int64_t *numbers, size_t count, int64_t number) {
  if (has_avx2) fill_avx2(numbers, count, number);
  return has_avx2;
}

// All ones in each of four words whose bit, from `first` on, is clear.
AVX2 INLINE __m256i clear_words(__m256i bits, size_t first) {
  __m256i own = _mm256_slli_epi64(_mm256_setr_epi64x(1, 2, 4, 8), (int)first);
  return _mm256_cmpeq_epi64(_mm256_and_si256(bits, own), _mm256_setzero_si256());
}

AVX2 static void select_avx2(uint64_t *to, const uint64_t *from, uint64_t chosen) {
  const __m256i bits = _mm256_set1_epi64x((int64_t)chosen);
#pragma GCC unroll 16
  for (size_t i = 0; i < 64; i += 4)
    _mm256_storeu_si256((__m256i_u *)(to + i),
                        _mm256_andnot_si256(clear_words(bits, i), load((const char *)(from + i))));
}

bool vector_select(uint64_t *to, const uint64_t *from, uint64_t chosen) {
  if (has_avx2) select_avx2(to, from, chosen);
  return has_avx2;
}

AVX2 static uint64_t narrow_avx2(uint64_t *to, const uint64_t *from, uint64_t tested, const uint64_t *other,
                                 uint64_t flip) {
  const __m256i bits = _mm256_set1_epi64x((int64_t)tested), flips = _mm256_set1_epi64x((int64_t)flip);
  uint64_t empty = 0;
#pragma GCC unroll 16
  for (size_t i = 0; i < 64; i += 4) {
    __m256i kept = load((const char *)(from + i)) & ((load((const char *)(other + i)) ^ flips) | clear_words(bits, i));
    _mm256_storeu_si256((__m256i_u *)(to + i), kept);
    empty |= (uint64_t)_mm256_movemask_pd((__m256d)_mm256_cmpeq_epi64(kept, _mm256_setzero_si256())) << i;
  }
  return ~empty;
}

bool vector_narrow(uint64_t *to, const uint64_t *from, uint64_t tested, const uint64_t *other, uint64_t flip,
                   uint64_t *left) {
  if (has_avx2) *left = narrow_avx2(to, from, tested, other, flip);
  return has_avx2;
}

// The low 32 bits of eight distances.
AVX2 INLINE __m256i load_eight(size_t width, const char *at) {
  if (width == 1) return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i_u *)at));
  if (width == 2) return _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i_u *)at));
  if (width == 4) return load(at);
  __m256 halves = _mm256_shuffle_ps((__m256)load(at), (__m256)load(at + 32), _MM_SHUFFLE(2, 0, 2, 0));
  return _mm256_permute4x64_epi64((__m256i)halves, _MM_SHUFFLE(3, 1, 2, 0));
}

// A float estimates the quotient, made to err on the low side, and the remainder tells whether it is one short.
AVX2 INLINE __m256i divide(__m256i numbers, uint32_t divisor) {
  __m256 estimate = _mm256_mul_ps(_mm256_cvtepi32_ps(numbers), _mm256_set1_ps(0.99999F / (float)divisor));
  __m256i quotients = _mm256_cvttps_epi32(estimate);
  __m256i rests = _mm256_sub_epi32(numbers, _mm256_mullo_epi32(quotients, _mm256_set1_epi32((int)divisor)));
  return _mm256_sub_epi32(quotients, _mm256_cmpgt_epi32(rests, _mm256_set1_epi32((int)(divisor - 1))));
}

// A byte for each bit, of all ones where that is clear.
AVX2 INLINE __m256i clear_bits(uint32_t bits) {
  const int64_t each_byte = 0x0101010101010101;
  __m256i spread =
      _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), _mm256_setr_epi64x(0, each_byte, 2 * each_byte, 3 * each_byte));
  __m256i own = _mm256_and_si256(spread, _mm256_set1_epi64x((int64_t)0x8040201008040201));
  return _mm256_cmpeq_epi8(own, _mm256_setzero_si256());
}

// The bucket of each number as a byte, and 255 for those that do not count.
AVX2 INLINE void name_buckets(const Lane *lane, const Mask *cells, const Histogram *histogram, __m256i *names) {
  const __m256i shift = _mm256_set1_epi32((int)((uint32_t)lane->bounds.low - (uint32_t)histogram->values.low));
  uint32_t divisor = (uint32_t)histogram->width + 1;
  for (size_t step = 0; step < CHUNK_ROWS / 32; step++) {
    uint32_t bits = (uint32_t)(cells->words[step / 2] >> step % 2 * 32);
    names[step] = clear_bits(bits);
    if (!bits) continue;
    size_t last = 31 - (size_t)__builtin_clz(bits); // the lane may end there
    __m256i buckets[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
      __m256i distances = load_eight(lane->width, lane->distances + (step * 32 + MIN(i * 8, last)) * lane->width);
      buckets[i] = divide(_mm256_add_epi32(distances, shift), divisor);
    }
    __m256i bytes =
        _mm256_packus_epi16(_mm256_packs_epi32(buckets[0], buckets[1]), _mm256_packs_epi32(buckets[2], buckets[3]));
    names[step] |= _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
  }
}

// A pass over the bytes for each bucket beats a counter for each number, where each must wait for the one before.
AVX2 static void count_buckets_avx2(const Lane *lane, const Mask *cells, Histogram *histogram) {
  __m256i names[CHUNK_ROWS / 32];
  WITH_KNOWN_WIDTH(lane, name_buckets, cells, histogram, names)
  for (size_t bucket = 0; bucket < histogram->counts.count; bucket++) {
    __m256i counts = _mm256_setzero_si256();
#pragma GCC unroll 32
    for (size_t step = 0; step < CHUNK_ROWS / 32; step++)
      counts = _mm256_sub_epi8(counts, _mm256_cmpeq_epi8(names[step], _mm256_set1_epi8((char)bucket)));
    __m256i sums = _mm256_sad_epu8(counts, _mm256_setzero_si256());
    histogram->counts.items[bucket] += sums[0] + sums[1] + sums[2] + sums[3];
  }
}

bool vector_count_buckets(const Lane *lane, const Mask *cells, Histogram *histogram) {
  enum { CELLS_FOR_THE_NAMES = 128, CELLS_FOR_A_BUCKET = 6 }; // that a counter takes as long for
  _Static_assert(CHUNK_ROWS / CELLS_FOR_A_BUCKET < UINT8_MAX, "a bucket's number is a byte");
  bool pays = mask_count(cells) >= CELLS_FOR_THE_NAMES + histogram->counts.count * CELLS_FOR_A_BUCKET;
  bool fits = lane->width && (uint64_t)histogram->values.high - (uint64_t)histogram->values.low <= INT32_MAX;
  if (has_avx2 && pays && fits) count_buckets_avx2(lane, cells, histogram);
  return has_avx2 && pays && fits;
}

// For each byte, the shuffle that puts its n-th listed weight into the lane of its n-th bit, and 0 into the others.
static uint16_t spreads[256][8];

__attribute__((constructor)) static void make_spreads(void) {
  for (size_t byte = 0; byte < 256; byte++)
    for (size_t bit = 0; bit < 8; bit++)
      spreads[byte][bit] = 0x8000 | (byte >> bit & 1 ? bits_in(byte & bits_below(bit)) : 0x80);
}

AVX2 INLINE __m128i spread(uint8_t byte, const uint8_t *listed) {
  return _mm_shuffle_epi8(_mm_loadu_si64(listed), _mm_loadu_si128((const __m128i_u *)spreads[byte]));
}

AVX2 INLINE void raise_16(uint16_t *weights, __m256i others) {
  _mm256_storeu_si256((__m256i_u *)weights, _mm256_max_epu16(load((const char *)weights), others));
}

AVX2 static void raise_weights_avx2(uint16_t *weights, const uint8_t *bits, size_t words, const uint8_t *listed,
                                    uint16_t share) {
  __m256i shares = _mm256_set1_epi16((short)share);
  for (size_t i = 0; i < 8 * words; i += 2, weights += 16) {
    const uint8_t *next = listed + bits_in(bits[i]);
    raise_16(weights, _mm256_mullo_epi16(_mm256_set_m128i(spread(bits[i + 1], next), spread(bits[i], listed)), shares));
    listed = next + bits_in(bits[i + 1]);
  }
}

AVX2 static void raise_evenly_avx2(uint16_t *weights, const char *bits, size_t words, uint16_t share) {
  const __m256i own =
      _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, INT16_MIN);
  for (size_t i = 0; i < 4 * words; i++, weights += 16) {
    int16_t sixteen;
    memcpy(&sixteen, bits + i * sizeof sixteen, sizeof sixteen);
    __m256i set = _mm256_cmpeq_epi16(_mm256_and_si256(_mm256_set1_epi16(sixteen), own), own);
    raise_16(weights, _mm256_and_si256(set, _mm256_set1_epi16((short)share)));
  }
}

bool vector_raise_weights(uint16_t *weights, const char *bits, size_t words, const uint8_t *listed, uint16_t share) {
  if (has_avx2 && listed) raise_weights_avx2(weights, (const uint8_t *)bits, words, listed, share);
  if (has_avx2 && !listed) raise_evenly_avx2(weights, bits, words, share);
  return has_avx2;
}

AVX2 static void add_weights_avx2(int32_t *scores, uint16_t *weights, size_t count, int32_t worth) {
  for (size_t i = 0; i < count; i += 8) {
    __m256i wide = _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i_u *)(weights + i)));
    __m256i sums =
        _mm256_add_epi32(load((const char *)(scores + i)), _mm256_mullo_epi32(wide, _mm256_set1_epi32(worth)));
    _mm256_storeu_si256((__m256i_u *)(scores + i), sums);
    _mm_storeu_si128((__m128i_u *)(weights + i), _mm_setzero_si128());
  }
}

bool vector_add_weights(int32_t *scores, uint16_t *weights, size_t count, int32_t worth) {
  if (has_avx2) add_weights_avx2(scores, weights, count, worth);
  return has_avx2;
}

// A shift by 32 or more gives 0, so each half of the rows answers only for its own.
AVX2 static void count_uses_avx2(const char *uses, size_t count, uint64_t rows, uint16_t *counters, int step) {
  __m256i low = _mm256_set1_epi32((int)(uint32_t)rows), high = _mm256_set1_epi32((int)(uint32_t)(rows >> 32));
  for (size_t first = 0; first < count; first += 64, uses += 64 * sizeof(uint32_t)) {
    size_t here = MIN(count - first, 64);
    uint64_t picked = 0;
    for (size_t i = 0; i < here; i += 8) {
      __m256i bit = _mm256_and_si256(load(uses + i * sizeof(uint32_t)), _mm256_set1_epi32(63));
      __m256i found = _mm256_or_si256(_mm256_srlv_epi32(low, bit),
                                      _mm256_srlv_epi32(high, _mm256_xor_si256(bit, _mm256_set1_epi32(32))));
      picked |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(found, 31))) << i;
    }
    for (picked = _bzhi_u64(picked, (uint32_t)here); picked; picked &= picked - 1) {
      uint32_t use;
      memcpy(&use, uses + (size_t)__builtin_ctzll(picked) * sizeof use, sizeof use);
      counters[use / 64] += step;
    }
  }
}

bool vector_count_uses(const char *uses, size_t count, uint64_t rows, uint16_t *counters, int step) {
  if (has_avx2) count_uses_avx2(uses, count, rows, counters, step);
  return has_avx2;
}

#else

bool vector_count_uses(const char *uses, size_t count, uint64_t rows, uint16_t *counters, int step) {
  (void)uses, (void)count, (void)rows, (void)counters, (void)step;
  return false;
}

bool vector_raise_weights(uint16_t *weights, const char *bits, size_t words, const uint8_t *listed, uint16_t share) {
  (void)weights, (void)bits, (void)words, (void)listed, (void)share;
  return false;
}

bool vector_add_weights(int32_t *scores, uint16_t *weights, size_t count, int32_t worth) {
  (void)scores, (void)weights, (void)count, (void)worth;
  return false;
}

bool vector_select(uint64_t *to, const uint64_t *from, uint64_t chosen) {
  (void)to, (void)from, (void)chosen;
  return false;
}

bool vector_narrow(uint64_t *to, const uint64_t *from, uint64_t tested, const uint64_t *other, uint64_t flip,
                   uint64_t *left) {
  (void)to, (void)from, (void)tested, (void)other, (void)flip, (void)left;
  return false;
}

bool vector_count_buckets(const Lane *lane, const Mask *cells, Histogram *histogram) {
  (void)lane, (void)cells, (void)histogram;
  return false;
}

bool vector_lower(int64_t *numbers, const int64_t *others, size_t count, int64_t low) {
  (void)numbers, (void)others, (void)count, (void)low;
  return false;
}

bool vector_fill(int64_t *numbers, size_t count, int64_t number) {
  (void)numbers, (void)count, (void)number;
  return false;
}

bool vector_count_shared(const char *a, const char *b, size_t size, uint32_t *count) {
  (void)a, (void)b, (void)size, (void)count;
  return false;
}

bool vector_match(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  (void)lane, (void)count, (void)low, (void)spread, (void)bits;
  return false;
}

#endif
