// The straight line that normalize maps values along.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

struct MappingArguments {
  Halide::Type source, result;
  std::vector<Halide::Expr> statistics;  // f64: the least and greatest values, or the norm twice.
  Halide::Expr by_range;
  Halide::Expr alpha, beta;   // f64, of at most 1e150. By range, alpha is the lesser.
  bool compares_nan = false;  // See Arithmetic.
};

// The same for every element.
std::vector<Halide::Expr> coefficients(const MappingArguments& in);

Halide::Expr mapped(const MappingArguments& in, const std::vector<Halide::Expr>& coefficients,
                    const Halide::Expr& element);

}  // namespace sylvite::gen
