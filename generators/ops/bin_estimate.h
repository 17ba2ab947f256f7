// A value's bin with no f64, for the cards on which that is slow. Near an edge it is not sure.
#pragma once

#include <cfloat>

#include "generators/pipeline/expressions.h"
#include "generators/pipeline/image.h"

namespace sylvite::gen {

class BinEstimate {
 public:
  using Once = std::function<Expr(const Expr&)>;  // Has a value worked out once for the call.

  // A place takes four roundings, each of 2^-24 of itself, and the two parts of `low` leave out
  // 2^-47 of that. Within kMost, nothing that counts overflows, and what underflows is too small.
  BinEstimate(const Expr& bins, const Expr& low, const Expr& high, const Expr& scale,
              const Once& once)
      : bins_(bins) {
    using namespace Halide::ConciseCasts;
    constexpr double kMost = 0x1p100;
    const Expr serves = once(max(magnitude_bits(low), magnitude_bits(high), magnitude_bits(scale)) <
                             magnitude_bits(Expr(kMost)));
    const auto in_f32 = [&](const Expr& real, double otherwise) {
      return once(strict_float(f32(select(serves, strict_float(real), Expr(otherwise)))));
    };
    low_ = in_f32(low, 0);
    rest_of_low_ = in_f32(low - f64(low_), 0);
    scale_ = in_f32(scale, 1);
    const Expr error = f64(bins + 1) * Expr(0x1p-21) + absolute(low) * scale * Expr(0x1p-46);
    leeway_ = in_f32(Expr(0.5) - error, 0);
  }

  // `exact` is worked out only where it is needed. No bin has a NaN, or the largest f32.
  Expr bin_of(const Expr& value, const Expr& exact) const {
    using namespace Halide::ConciseCasts;
    const Expr number =
        value.type().is_float() ? select(is_nan_bits(value), Expr(FLT_MAX), value) : f32(value);
    const Expr place = kept_between(strict_float((number - low_ - rest_of_low_) * scale_), -0.5F,
                                    f32(bins_) + 0.5F);
    const Expr edge = floor(place);
    return branch(absolute(strict_float(place - edge - 0.5F)) < leeway_,
                  select(i32(edge) < 0, bins_, i32(edge)), exact);
  }

 private:
  Expr bins_, low_, rest_of_low_, scale_;
  Expr leeway_;  // How far from a bin's middle a place is sure to be in it.
};

}  // namespace sylvite::gen
