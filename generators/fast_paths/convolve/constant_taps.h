// convolve() by taps that are known when the kernel is built, as the stages of a fused pass.
#pragma once

#include "generators/ops/convolve.h"

namespace sylvite::gen {

struct ConstantTaps {
  std::vector<Expr> down, along;  // Their factors, if they have any.
  Type down_sum, sum;             // Types in which those are exact, if only modulo their range.
  ValueRange results;
};

// Separable taps are two stencils: down the columns, and then along the rows.
inline Image convolve_by_constants(const Image& src, const Filter& filter,
                                   const ConstantTaps& taps) {
  const auto weighted = [](Type sum, const std::function<Expr(const Expr&, const Expr&)>& tap) {
    return [=](const Expr& value, const Expr& column, const Expr& row) {
      return strict_float(cast(sum, value) * cast(sum, tap(column, row)));
    };
  };
  Image sums;
  if (taps.down.empty()) {
    sums = stencil(src, {filter.window, filter.border, weighted(taps.sum, filter.tap)});
  } else {
    const auto down = [=](const Expr&, const Expr& row) { return mux(row, taps.down); };
    const auto along = [=](const Expr& column, const Expr&) { return mux(column, taps.along); };
    const Image columns =
        stencil(src, {{1, filter.window.height}, filter.border, weighted(taps.down_sum, down)});
    BorderRule border = filter.border;
    const Expr total = std::accumulate(taps.down.begin(), taps.down.end(), Expr(0));
    for (Expr& value : border.value)
      value = Halide::Internal::simplify(cast(taps.down_sum, Halide::cast<int>(value) * total));
    sums = stencil(columns, {{filter.window.width, 1}, border, weighted(taps.sum, along)});
  }
  const auto scaled = [=](const std::vector<Expr>& sum) {
    return strict_float(divide(sum[0], filter.division, filter.result));
  };
  return pointwise({sums}, {scaled}, taps.results);
}

}  // namespace sylvite::gen
