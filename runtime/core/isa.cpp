#include "core/isa.h"

#include <algorithm>
#include <array>

#ifdef __aarch64__
#include <sys/auxv.h>
#else
#include <cpuid.h>
#endif

namespace sylvite {
namespace {

#ifdef __aarch64__
constexpr std::array kLevels = {Isa::baseline, Isa::neon_dot};
constexpr const char* kBaselineName = "neon";

int detect_level() {
  constexpr unsigned long kNeeded = HWCAP_ASIMDDP | HWCAP_ASIMDHP | HWCAP_FPHP;
  return (getauxval(AT_HWCAP) & kNeeded) == kNeeded ? 1 : 0;
}
#else
constexpr std::array kLevels = {Isa::baseline, Isa::avx2, Isa::avx512, Isa::avx512_vnni};
constexpr const char* kBaselineName = "sse2";

// For the features that older compilers' __builtin_cpu_supports() cannot name.
bool has_in_ecx(unsigned leaf, unsigned features) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & features) == features;
}

// Halide compiles each level for a processor (Haswell, Skylake and Zen 4), so LLVM may use anything
// that it has. A virtual machine can hide any one of those features.
int detect_level() {
  __builtin_cpu_init();  // A static initializer may get here before the compiler's own does.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt") &&
                    has_in_ecx(1, bit_F16C | bit_MOVBE) && has_in_ecx(0x80000001, bit_LZCNT);
  if (!avx2) return 0;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
  if (!avx512) return 1;
  // Zen 4 also has BF16 and SSE4A, which Ice Lake lacks and no kernel holds.
  const bool vnni = __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vbmi") &&
                    __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512ifma") &&
                    __builtin_cpu_supports("avx512bitalg") &&
                    __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("gfni");
  return vnni ? 3 : 2;
}
#endif

int level_of(Isa isa) {
  if (isa == Isa::baseline) return 0;
  if (isa == Isa::avx512) return 2;
  return isa == Isa::avx2 || isa == Isa::neon_dot ? 1 : 3;
}

}  // namespace

namespace detail {

Isa isa_at(int level) {
  return kLevels[level];
}

int usable_level(Isa cap) {
  static const int detected = detect_level();
  return std::min(detected, level_of(cap));
}

}  // namespace detail

const char* name(Isa isa) {
  switch (isa) {
    case Isa::baseline: return kBaselineName;
    case Isa::avx2: return "avx2";
    case Isa::avx512: return "avx512";
    case Isa::avx512_vnni: return "avx512_vnni";
    case Isa::neon_dot: return "neon_dot";
    case Isa::best: return "best";
  }
  return "unknown";
}

bool is_supported(Isa isa) {
  return isa == Isa::best || detail::isa_at(detail::usable_level(isa)) == isa;
}

}  // namespace sylvite

#ifndef __aarch64__
// For omit_prefetches_on_amd() in schedules/lowering/prefetch.h. usable_level() has run by now.
extern "C" int sylvite_halide_is_amd() {
  return __builtin_cpu_is("amd");
}

// Of a fused pass's prefetches. On Zen 5, fetching farther ahead costs up to 30% where the images
// nearly fill the last cache. AMD's processors without AVX-512 gain from it.
extern "C" int sylvite_halide_most_bytes_ahead() {
  return __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512f") ? 256 : INT32_MAX;
}
#endif
