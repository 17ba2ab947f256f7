// How a real value is stored: an integer type rounds half to even and saturates, and NaN gives 0.
#pragma once

#include <Halide.h>

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

// `value` is f64, and may be a vector.
inline Halide::Expr stored_as(Halide::Type type, const Halide::Expr& value) {
  const int width = value.type().lanes();
  if (type.is_float()) return cast(type.with_lanes(width), value);
  const Halide::Expr number =
      select(is_nan_bits(value), Halide::Internal::make_zero(value.type()), value);
  const Halide::Expr kept =
      clamp(number, cast(value.type(), type.min()), cast(value.type(), type.max()));
  return cast(type.with_lanes(width), nearest_integer(kept));
}

}  // namespace sylvite::gen
