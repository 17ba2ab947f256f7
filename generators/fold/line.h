// What the two directions of `reduce` share: the fold of one line, and its result.
#pragma once

#include <Halide.h>

#include <memory>

#include "generators/expressions.h"
#include "generators/fold/fold.h"

namespace sylvite::gen {

// The parameters and the first arguments of both generators, in the order of
// runtime/ops/line_reducer.cpp.
template <class Derived>
class LineGenerator : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  Halide::GeneratorParam<bool> extreme{"extreme", false};

  Halide::GeneratorInput<bool> least{"least"};
  Halide::GeneratorInput<int> divisor{"divisor"};  // 0 for a line with nothing in it.
  Halide::GeneratorInput<int> stored{"stored"};    // See choose_stored_type().

 protected:
  std::unique_ptr<Fold> make_line_fold(const Arithmetic& arithmetic) {
    const FoldInput input{type, false, arithmetic};
    return extreme ? make_extreme(input, least) : make_sum(input, Map::value);
  }
};

// One step over these values, which no mask covers.
inline Halide::Expr step_values(const Fold& fold, const Halide::Expr& state,
                                const std::vector<Halide::Expr>& values) {
  std::vector<Sample> samples(values.size());
  for (size_t i = 0; i < values.size(); ++i) samples[i].value = values[i];
  return fold.step_batch({state}, samples)[0];
}

// Strict, or a reciprocal would miss the ties of an average.
inline Halide::Expr line_result(const Halide::Expr& total, const Halide::Expr& divisor) {
  using Halide::ConciseCasts::f64;
  const Halide::Expr mean = strict(total, Halide::Internal::Call::strict_div, f64(divisor));
  return branch(divisor == 1, total, select(divisor == 0, f64(0), mean));
}

}  // namespace sylvite::gen
