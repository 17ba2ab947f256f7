// The quotient X / W is first found in f32, to a sixteenth of a pixel. What that leaves of X is
// exact in integers that wrap, and a second product makes it a correction.
//
// The result is within 2^-24 of a pixel of the f64 formula's. In those units, the correction errs
// by 0.33, its rounding by 0.13, and the integers and the f64 together by 0.47, given the limits
// below.
#include "generators/ops/warp_estimate.h"

#include "generators/ops/warp_axis.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Values = Coordinates::Values;

// The matrix is scaled so that W reaches between a half and 1.
constexpr int kDivisorBits = 62, kCoarseBits = 4, kFineBits = 26;
constexpr int kMostSides = 1 << 14, kMostNumerator = 1 << 16, kMostQuotient = 1 << 15;
constexpr int kLeastDivisor = 1 << (kDivisorBits - 32 - 7);  // 2^-7, as its high word.
constexpr int kMostCorrection = 3 << (kFineBits - 6), kMostError = 1 << (kFineBits - 24);

Expr high_word(const Expr& wrapped) {
  return reinterpret<int>(u32(wrapped >> 32));
}

Expr is_within(const Expr& number, int bound) {
  return u32(number) + bound < 2 * bound;
}

// Modulo 2^64. Halide would make two plain casts into one, which loses the sign.
Expr wrapped_integer(const Expr& real) {
  return ~u64(~i64(strict_float(real)));
}

// A numerator's entry has kCoarseBits more after the point than the divisor's, modulo 2^64.
Expr wrapped_numerator(const Expr& entry) {
  const Expr turns = strict_float(entry * Expr(std::ldexp(1, kDivisorBits + kCoarseBits - 64)));
  return wrapped_integer((turns - rounded(turns)) * Expr(0x1p63)) << 1;
}

// `v` is the output's x and y, the entries as integers, and those of the numerators as f32.
Values estimated(const Values& v, int bits) {
  const auto exact_row = [&](int first) {
    return v[2 + first] * u64(u32(v[0])) + v[4 + first] + v[3 + first] * u64(u32(v[1]));
  };
  const Expr divisor = exact_row(6);
  const Expr inverse = fast_inverse(f32(max(high_word(divisor), kLeastDivisor)));
  Expr is_sure = high_word(divisor) >= kLeastDivisor;
  Values place;
  for (const int first : {0, 3}) {
    const Expr numerator = v[11 + first] * f32(v[0]) + v[13 + first] + v[12 + first] * f32(v[1]);
    const Expr coarse = nearest_integer(strict(numerator, Internal::Call::strict_mul, inverse));
    const Expr rest = f32(high_word(exact_row(first) - u64(i64(coarse)) * divisor));
    const Expr fine = nearest_integer(
        strict(rest, Internal::Call::strict_mul, inverse * (1 << (kFineBits - kCoarseBits))));
    const Expr low_bits = (u32(coarse) << (kFineBits - kCoarseBits)) + u32(fine);
    is_sure = is_sure && is_within(coarse, kMostQuotient << kCoarseBits) &&
              is_within(fine, kMostCorrection) &&
              ((low_bits + kMostError) & ((1 << (kFineBits - bits)) - 1)) > 2 * kMostError;
    place.push_back(i64((u64(i64(coarse)) << (kFixedBits - kCoarseBits)) +
                        (u64(i64(fine)) << (kFixedBits - kFineBits))));
  }
  return {place[0], place[1], is_sure};
}

}  // namespace

Coordinates::Estimate estimate_of(const Values& entries, const Extent& size) {
  const Expr power =
      reinterpret<double>(u64(bits_of(reach_of(entries, 6, size))) & infinity_bits(Float(64)));
  Values scaled;
  for (const Expr& entry : entries) scaled.push_back(strict_float(entry / (2 * power)));
  Coordinates::Estimate estimate{i64(size.width) + size.height <= kMostSides, {}, estimated};
  for (const int first : {0, 3, 6}) {
    estimate.serves = estimate.serves && magnitude_bits(reach_of(scaled, first, size)) <
                                             magnitude_bits(Expr(double{kMostNumerator}));
  }
  for (Expr& entry : scaled) entry = select(estimate.serves, entry, f64(0));
  for (int i = 0; i < 9; ++i) {
    estimate.coefficients.push_back(
        i < 6 ? wrapped_numerator(scaled[i])
              : wrapped_integer(scaled[i] * Expr(std::ldexp(1, kDivisorBits))));
  }
  for (int i = 0; i < 6; ++i) {
    estimate.coefficients.push_back(
        f32(strict_float(scaled[i] * Expr(std::ldexp(1, kDivisorBits - 32 + kCoarseBits)))));
  }
  return estimate;
}

}  // namespace sylvite::gen
