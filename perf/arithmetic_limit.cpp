#include "arithmetic_limit.h"

#include <algorithm>
#include <numeric>

#include "core/isa.h"
#include "measure.h"

#ifdef __x86_64__
#include <immintrin.h>
#define SYLVITE_IN_REGISTER "+v"
#else
#include <arm_neon.h>
#define SYLVITE_IN_REGISTER "+w"
#endif

// A loop of `next`, which adds to `sum` some products of `a` and `b`. Twelve sums hide the latency,
// and the empty assembly keeps the compiler from doing any step in advance.
#define SYLVITE_STEPS(features, Sum, Factor, next)                         \
  [](int64_t steps) __attribute__((target(features))) {                    \
    Factor a = {}, b = {};                                                 \
    Sum sums[12] = {};                                                     \
    for (; steps > 0; steps -= 12) {                                       \
      _Pragma("GCC unroll 12") for (auto& sum : sums) {                    \
        asm volatile("" : SYLVITE_IN_REGISTER(a), SYLVITE_IN_REGISTER(b)); \
        sum = (next);                                                      \
        asm volatile("" : SYLVITE_IN_REGISTER(sum));                       \
      }                                                                    \
    }                                                                      \
  }

namespace sylvite::perf {
namespace {

// As a gather does: reads an index, reads what it names, and stores that. All lie in the first
// cache.
void fetch(int64_t steps) {
  constexpr int kCount = 1024;
  std::array<uint32_t, kCount> places, source = {}, fetched;
  std::iota(places.begin(), places.end(), 0);
  for (; steps > 0; steps -= kCount) {
    asm volatile("" : : "r"(places.data()), "r"(source.data()), "r"(fetched.data()) : "memory");
#pragma GCC unroll 8
    for (int i = 0; i < kCount; ++i) {
      uint32_t value = source[places[i]];
      asm volatile("" : "+r"(value));
      fetched[i] = value;
    }
  }
  asm volatile("" : : "r"(fetched.data()) : "memory");
}

struct Loop {
  Arithmetic::Kind kind;
  int level;  // As detail::usable_level() counts them.
  int in_a_step;
  void (*run)(int64_t steps);
};

// Of each kind, the later is the faster.
const std::vector<Loop> kLoops = {
    {Arithmetic::fetches, 0, 1, fetch},
#ifdef __x86_64__
    {Arithmetic::byte_products, 0, 8,
     SYLVITE_STEPS("sse2", __m128i, __m128i, _mm_add_epi32(sum, _mm_madd_epi16(a, b)))},
    {Arithmetic::byte_products, 1, 32,
     SYLVITE_STEPS("avx2", __m256i, __m256i, _mm256_add_epi16(sum, _mm256_maddubs_epi16(a, b)))},
    {Arithmetic::byte_products, 2, 64,
     SYLVITE_STEPS("avx512bw", __m512i, __m512i,
                   _mm512_add_epi16(sum, _mm512_maddubs_epi16(a, b)))},
    {Arithmetic::byte_products, 3, 64,
     SYLVITE_STEPS("avx512vnni", __m512i, __m512i, _mm512_dpbusd_epi32(sum, a, b))},
    {Arithmetic::word_products, 0, 8,
     SYLVITE_STEPS("sse2", __m128i, __m128i, _mm_add_epi32(sum, _mm_madd_epi16(a, b)))},
    {Arithmetic::word_products, 1, 16,
     SYLVITE_STEPS("avx2", __m256i, __m256i, _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)))},
    {Arithmetic::word_products, 2, 32,
     SYLVITE_STEPS("avx512bw", __m512i, __m512i, _mm512_add_epi32(sum, _mm512_madd_epi16(a, b)))},
    {Arithmetic::word_products, 3, 32,
     SYLVITE_STEPS("avx512vnni", __m512i, __m512i, _mm512_dpwssd_epi32(sum, a, b))},
    {Arithmetic::f32_products, 0, 4, SYLVITE_STEPS("sse2", __m128, __m128, sum + a * b)},
    {Arithmetic::f32_products, 1, 8,
     SYLVITE_STEPS("avx2,fma", __m256, __m256, _mm256_fmadd_ps(a, b, sum))},
    {Arithmetic::f32_products, 2, 16,
     SYLVITE_STEPS("avx512f", __m512, __m512, _mm512_fmadd_ps(a, b, sum))},
    {Arithmetic::f64_sums, 0, 2, SYLVITE_STEPS("sse2", __m128d, __m128d, sum + a)},
    {Arithmetic::f64_sums, 1, 4, SYLVITE_STEPS("avx2", __m256d, __m256d, sum + a)},
    {Arithmetic::f64_sums, 2, 8, SYLVITE_STEPS("avx512f", __m512d, __m512d, sum + a)},
#else
    {Arithmetic::byte_products, 0, 8,
     SYLVITE_STEPS("+simd", int16x8_t, int8x8_t, vmlal_s8(sum, a, b))},
    {Arithmetic::byte_products, 1, 16,
     SYLVITE_STEPS("arch=armv8.2-a+dotprod", int32x4_t, int8x16_t, vdotq_s32(sum, a, b))},
    {Arithmetic::word_products, 0, 4,
     SYLVITE_STEPS("+simd", int32x4_t, int16x4_t, vmlal_s16(sum, a, b))},
    {Arithmetic::f32_products, 0, 4,
     SYLVITE_STEPS("+simd", float32x4_t, float32x4_t, vfmaq_f32(sum, a, b))},
    {Arithmetic::f64_sums, 0, 2, SYLVITE_STEPS("+simd", float64x2_t, float64x2_t, sum + a)},
#endif
};

}  // namespace

double time_arithmetic(const Arithmetic& work, Isa cap) {
  const int level = detail::usable_level(cap);
  const Loop& best = *std::find_if(kLoops.rbegin(), kLoops.rend(), [&](const Loop& loop) {
    return loop.kind == work.kind && loop.level <= level;
  });
  return by_the_clock([&] { best.run(work.count / best.in_a_step); })(1);
}

}  // namespace sylvite::perf
