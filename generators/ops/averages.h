// The arithmetic of pooling's averages: exact rounding without a division, and f16.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// sum / count as `type`, with ties away from zero. Both are i32, with a count under 2^10, or f64.
Expr rounded_average(Type type, const Expr& sum, const Expr& count);

// The f32 value of an f32, or of an f16 that is stored as its bits.
Expr real_of(const Expr& stored, const Arithmetic& arithmetic);
// The other way, for a `type` of f16 or f32.
Expr stored_real(Type type, const Expr& value, const Arithmetic& arithmetic);

}  // namespace sylvite::gen
