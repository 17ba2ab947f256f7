// What the schedules know of x86 and NEON, and what they tell the generators of it.
#pragma once

#include <Halide.h>

#include "generators/pipeline/arithmetic.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

constexpr bool kIsCuda = false;

inline Arithmetic arithmetic_of(const Halide::Target& target) {
  using Halide::Target;
  return {8,
          true,
          target.features_any_of({Target::F16C, Target::ARMFp16}),
          target.has_feature(Target::AVX2),
          target.features_any_of({Target::AVX512_Zen4, Target::ARMDotProd}),
          target.arch == Target::X86};
}

inline bool has_32_registers(const Halide::Target& target) {
  return target.arch == Halide::Target::ARM || target.has_feature(Halide::Target::AVX512_Skylake);
}

// A CPU has none that every kernel takes.
inline void add_last_passes(const Lowering&) {}

}  // namespace sylvite::gen
