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

#else

bool vector_match(const Lane *lane, size_t count, uint64_t low, uint64_t spread, uint64_t *bits) {
  (void)lane, (void)count, (void)low, (void)spread, (void)bits;
  return false;
}

#endif
