#include "generators/ops/reduce.h"

namespace sylvite::gen {
namespace {

using Halide::ConciseCasts::f64;

// Strict, or a reciprocal would miss the ties of an average.
std::function<Expr(const Expr&)> divided_by(const Expr& divisor) {
  return [=](const Expr& total) {
    const Expr mean = strict(total, Halide::Internal::Call::strict_div, f64(divisor));
    return branch(divisor == 1, total, select(divisor == 0, f64(0), mean));
  };
}

}  // namespace

LineStatistic reduce_by_sum(const Image& src, const Expr& divisor) {
  return {fold(make_sum, src), divided_by(divisor)};
}

LineStatistic reduce_by_extreme(const Image& src, const Expr& least, const Expr& divisor) {
  const auto make = [&](const FoldInput& input) { return make_extreme(input, least); };
  return {fold(make, src), divided_by(divisor)};
}

}  // namespace sylvite::gen
