#include "generators/ops/warp.h"
#include "generators/ops/warp_axis.h"
#include "generators/ops/warp_estimate.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::i64;
using ConciseCasts::u64;
using Values = Coordinates::Values;

Values inverse_of(const Values& m) {
  const auto cofactor = [&](int row, int column) {
    const auto at = [&](int down, int right) {
      return m[(row + down) % 3 * 3 + (column + right) % 3];
    };
    return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
  };
  const Expr determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
  Values inverse;
  for (int i = 0; i < 9; ++i) inverse.push_back(cofactor(i % 3, i / 3) / determinant);
  return inverse;
}

// From the output to the source, with the sign that makes w positive for the source's centre.
Values backwards(const Values& matrix, const Expr& is_inverse, const Extent& source) {
  const Values inverse = inverse_of(matrix);
  const auto forwards = [&](int i) { return select(is_inverse, inverse[i], matrix[i]); };
  const Expr w =
      forwards(6) * f64(source.width - 1) + forwards(7) * f64(source.height - 1) + 2 * forwards(8);
  Values signed_entries;
  for (int i = 0; i < 9; ++i) {
    signed_entries.push_back(
        strict_float(select(is_inverse, matrix[i], inverse[i]) * select(w < 0, f64(-1), f64(1))));
  }
  return signed_entries;
}

// Rounds an affine matrix's entries to so few bits that f64 forms every coordinate exactly. A
// device with slow f64 can then use integers, and get the same. That moves a coordinate by under
// 2^-24 of a pixel at 1920x1080, and 2^-16 at most. It is upwards, so that a tie still rounds up.
Coordinates::Fixed make_exact(Values& entries, const Expr& is_affine, const Extent& size,
                              const Extent& source) {
  // Folding into a source that repeats adds up to its size.
  const Expr reach =
      max(u64(bits_of(strict_float(reach_of(entries, 0, size) + f64(source.width) + 128))),
          u64(bits_of(strict_float(reach_of(entries, 3, size) + f64(source.height) + 128))));
  Coordinates::Fixed fixed;
  fixed.serves =
      is_affine && reach < u64(bits_of(Expr(0x1p18))) && max(size.width, size.height) <= 1 << 16;
  // The last place of `shift` is 2^-50 of `power`. An entry only just above a multiple of that,
  // such as the cosine of a right angle, goes down to it.
  const Expr power = reinterpret<double>(reach & infinity_bits(Float(64))), shift = 6 * power;
  for (int i = 0; i < 6; ++i) {
    const Expr raised = strict_float(entries[i] + power * Expr(0x1p-51 - 0x1p-62));
    const Expr exact = strict_float(raised + shift - shift);
    entries[i] = select(fixed.serves, exact, entries[i]);
    fixed.coefficients.push_back(
        i64(strict_float(select(fixed.serves, exact, f64(0)) * Expr(std::ldexp(1, kFixedBits)))));
  }
  fixed.formula = [](const Values& v) -> Values {
    const auto row = [&](int first) {
      return v[2 + first] * i64(v[0]) + v[4 + first] + v[3 + first] * i64(v[1]);
    };
    return {row(0), row(3)};
  };
  return fixed;
}

}  // namespace

Expr reach_of(const Values& entries, int first, const Extent& size) {
  return strict_float(absolute(entries[first]) * f64(size.width) +
                      absolute(entries[first + 1]) * f64(size.height) +
                      absolute(entries[first + 2]));
}

Coordinates by_matrix(const Image& src, const Extent& size, const Values& matrix,
                      const Expr& is_inverse, const Expr& is_perspective, const Expr& rounds_down) {
  const auto formula = [=](const Values& v) -> Values {
    const auto row = [&](int first) {
      return strict_float(v[2 + first] * f64(v[0]) + (v[3 + first] * f64(v[1]) + v[4 + first]));
    };
    const Expr w = row(6), not_a_number = Expr(int64_t{0x7ff8} << 48);
    const Expr divided = select(bits_of(w) > 0, bits_of(strict_float(1 / w)), not_a_number);
    const Expr scale = branch(is_perspective, reinterpret<double>(divided), f64(1));
    const auto scaled = [&](const Expr& x) {
      return branch(is_perspective, strict_float(x * scale), x);
    };
    return {scaled(row(0)), scaled(row(3))};
  };
  // The nearest pixel to half a pixel less is the one below.
  Values entries = backwards(matrix, is_inverse, src.extent());
  for (int i = 0; i < 6; ++i)
    entries[i] =
        strict_float(entries[i] - select(rounds_down, Expr(0.5), f64(0)) * entries[6 + i % 3]);
  const Coordinates::Fixed fixed = make_exact(entries, !is_perspective, size, src.extent());
  Coordinates::Estimate estimate = estimate_of(entries, size);
  estimate.serves = estimate.serves && is_perspective;
  return {{coordinate({false}, size, src), coordinate({true}, size, src)},
          entries,
          formula,
          Internal::const_true(),
          fixed,
          estimate};
}

Expr by_map(const Expr& value, Interpolation interpolation, const Expr& rounds_down) {
  if (interpolation != Interpolation::nearest) return f64(value);
  // By the bits, since the least subnormal rounds down to -1 even where it is flushed to zero.
  const Expr nearest = rounded(f64(value));
  const Expr is_below =
      nearest > f64(value) || (nearest == 0 && bits_of(value) > INT32_MIN && bits_of(value) < 0);
  return strict_float(nearest - select(rounds_down && is_below, f64(1), f64(0)));
}

}  // namespace sylvite::gen
