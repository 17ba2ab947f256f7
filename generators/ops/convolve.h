// Correlation, with no flip, divided by a scale.
#pragma once

#include "generators/ops/division.h"
#include "generators/pipeline/image.h"

namespace sylvite::gen {

// The taps, and convolve()'s options.
struct Filter {
  Window window;
  std::function<Expr(const Expr& column, const Expr& row)> tap;
  BorderRule border;
  Division division;
  Type result;
};

// Taps whose sum could leave 32 bits have been refused, so an integer sum is exact.
inline Image convolve(const Image& src, const Filter& filter) {
  const Type wide = src.type().is_float() ? src.type() : Halide::Int(32);
  const auto product = [=](const Expr& value, const Expr& column, const Expr& row) {
    return cast(wide, value) * cast(wide, filter.tap(column, row));
  };
  const auto scaled = [=](const std::vector<Expr>& sum) {
    return divide(sum[0], filter.division, filter.result);
  };
  return pointwise({stencil(src, {filter.window, filter.border, product})}, {scaled});
}

}  // namespace sylvite::gen
