// A batch of f32 samples, scaled by a power of two so that the largest is near 1. Their squares can
// then be summed in f32, since none overflows, and one that underflows does not matter.
#pragma once

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

constexpr int kMostScaledSamples = 16;

// For a power of two of terms. It errs by 2^-24 of their magnitudes for each doubling.
inline Expr sum_by_pairs(std::vector<Expr> terms) {
  for (size_t i = 0; i + 1 < terms.size(); i += 2)
    terms.push_back(strict(terms[i], Halide::Internal::Call::strict_add, terms[i + 1]));
  return terms.back();
}

inline Expr sum_of_squares_by_pairs(std::vector<Expr> terms) {
  for (Expr& term : terms) term = strict(term, Halide::Internal::Call::strict_mul, term);
  return sum_by_pairs(terms);
}

struct ScaledBatch {
  explicit ScaledBatch(const std::vector<Sample>& samples) {
    using namespace Halide::ConciseCasts;
    Expr largest = u32(0);
    for (const Sample& sample : samples) {
      values.push_back(sample.value_if_selected(sample.value, 0.0F));
      largest = max(largest, magnitude_bits(values.back()));
    }
    const Expr exponent = clamp(i32(largest >> 23) - 127, -126, 126);
    const Expr scale = Halide::reinterpret<float>((127 - exponent) << 23);
    for (Expr& value : values) value = strict(value, Halide::Internal::Call::strict_mul, scale);
    unit = Halide::reinterpret<double>(i64(1023 + exponent) << 52);
    squared_unit = Halide::reinterpret<double>(i64(1023 + 2 * exponent) << 52);
  }

  std::vector<Expr> values;  // 0 where they are not selected.
  Expr unit, squared_unit;   // The f64 that undo the scale.
};

}  // namespace sylvite::gen
