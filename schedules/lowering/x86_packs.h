#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Two registers of i32 or i16, saturated to elements half as wide. Each 16 bytes of the result hold
// 16 bytes' worth of `a` and then of `b`.
Halide::Expr packed_in_lanes(Halide::Type element, const Halide::Expr& a, const Halide::Expr& b);

// From AVX2 on, narrows whole registers with packs, and puts their pieces in order by one shuffle.
// Halide has only AVX2's packs, and shuffles after each. It needs declare_instructions().
void narrow_by_packs(const Lowering& lowering);

}  // namespace sylvite::gen
