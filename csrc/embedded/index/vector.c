#include "embedded/index/vector.h"

#ifdef __x86_64__

#include "embedded/index/bits.h"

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

#else

bool vector_count_shared(const char *a, const char *b, size_t size, uint32_t *count) {
  (void)a, (void)b, (void)size, (void)count;
  return false;
}

bool vector_match(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  (void)lane, (void)count, (void)low, (void)spread, (void)bits;
  return false;
}

#endif
