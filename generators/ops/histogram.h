// Which bin a value counts in, and the levels that follow from the counts.
#pragma once

#include "generators/ops/bin_estimate.h"
#include "generators/pipeline/counting.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

struct BinRange {
  Expr bins, low, high;
  // bins / (high - low), and a little more, so that a value on an edge lands above it.
  Expr scale;
  Expr
      shift;  // For whole numbers, if a bin's width is a power of two: its logarithm. Otherwise -1.
};

inline Counting histogram(const BinRange& range, const Arithmetic& arithmetic,
                          const BinEstimate::Once& once) {
  using namespace Halide::ConciseCasts;
  std::optional<BinEstimate> estimate;
  if (arithmetic.has_slow_f64)
    estimate.emplace(range.bins, range.low, range.high, range.scale, once);
  const auto bin_of = [=](const Expr& value) {
    const Expr is_number =
        value.type().is_float() ? !is_nan_bits(value) : Halide::Internal::const_true();
    const Expr real = f64(value), place = strict_float((real - range.low) * range.scale);
    const Expr counts = is_number && !(real < range.low) && real < range.high;
    const Expr last = f64(range.bins - 1);
    const Expr exact = i32(select(counts, select(place < last, place, last), f64(range.bins)));
    const Expr bin = estimate ? estimate->bin_of(value, exact) : exact;
    if (value.type().is_float()) return bin;
    const Expr shifted = u32(i32(value) - i32(range.low)) >> u32(max(range.shift, 0));
    return branch(range.shift >= 0, i32(min(shifted, u32(range.bins))), bin);
  };
  return {range.bins, bin_of};
}

// The variance between the two classes, but for a constant. Every term is positive, so none
// cancels.
inline Expr otsu_score(const Expr& level, const Tally& up_to, const Tally& all) {
  using Halide::ConciseCasts::f64;
  const Expr above = all.count - up_to.count;
  const Expr under = level * up_to.count - up_to.sum, over = all.sum - up_to.sum - level * above;
  const Expr spread = f64(under) * f64(above) + f64(over) * f64(up_to.count);
  return strict_float(spread * spread / (f64(up_to.count) * f64(max(above, 1))));
}

// A score errs by under 2^-49 of itself, so nearer ones may be equal.
inline Expr beats(const Expr& score, const Expr& best) {
  return strict_float(score > best * Expr(1 + 0x1p-48));
}

// `least` counts the pixels of the least value.
inline Expr equalized(const Expr& level, const Tally& up_to, const Tally& all, const Expr& least) {
  using namespace Halide::ConciseCasts;
  const Expr share = f64(255 * max(up_to.count - least, 0)) / f64(max(all.count - least, 1));
  return select(all.count == least, u8(level), u8(strict_float(nearest_integer(share))));
}

}  // namespace sylvite::gen
