#pragma once

#include <Halide.h>

#include "generators/pipeline/deferred.h"

namespace sylvite::gen {

// Divides any u32 by a run-time constant, 1 to 2^31, with a multiplication. Its own division is
// hoisted out of every loop, and on CUDA to the host.
class Divisor {
 public:
  explicit Divisor(const Halide::Expr& value) : value_(Halide::cast<uint32_t>(value)) {
    using Halide::ConciseCasts::u64;
    shift_ = deferred(31 - count_leading_zeros(value_ * 2 - 1));
    const Halide::Expr excess = (u64(1) << shift_) - u64(value_);
    multiplier_ = deferred(Halide::cast<uint32_t>((excess << 32) / u64(value_) + 1));
  }

  Halide::Expr quotient(const Halide::Expr& dividend) const {
    using Halide::ConciseCasts::u64;
    if (Halide::Internal::is_const_one(value_)) return dividend;
    const Halide::Expr high = u64(dividend) * u64(multiplier_) >> 32;
    return Halide::cast<uint32_t>((high + u64(dividend)) >> shift_);
  }

  // Returns the remainder, as an i32, and leaves the quotient in `dividend`.
  Halide::Expr take_from(Halide::Expr& dividend) const {
    const Halide::Expr whole = std::exchange(dividend, deferred(quotient(dividend)));
    return deferred(Halide::cast<int>(whole - dividend * value_));
  }

 private:
  Halide::Expr value_, multiplier_, shift_;
};

}  // namespace sylvite::gen
