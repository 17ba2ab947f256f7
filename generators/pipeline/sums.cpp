// The folds that add up values, or their squares.
#include "generators/pipeline/addend.h"
#include "generators/pipeline/scaled_batch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;

class Sum : public Fold {
 public:
  Sum(const FoldInput& input, bool squares)
      : input_(input), squares_(squares), addend_(input, squares) {}

  int max_run() const override { return addend_.max_run(); }
  bool is_widening_sum() const override {
    return !addend_.narrow().is_float() && addend_.narrow().bits() > input_.type.bits();
  }
  int max_batch() const override {
    return input_.type == Float(32) && (!squares_ || input_.arithmetic.has_slow_f64)
               ? kMostScaledSamples
               : 1;
  }

  State start(const Expr&) const override { return {cast(addend_.narrow(), 0)}; }
  State step(const State& sum, const Sample& sample) const override {
    return {sum[0] + addend_.term(sample)};
  }
  // Converting to f64 is slower than memory, so a batch is first added in f32. That errs by 2^-22
  // of its terms' magnitudes, unless it overflows, and then it is added again.
  State step_batch(State sum, const std::vector<Sample>& samples) const override {
    if (samples.size() == 1 || max_batch() == 1) return Fold::step_batch(sum, samples);
    if (squares_) {
      const ScaledBatch batch(samples);
      return {sum[0] + f64(sum_of_squares_by_pairs(batch.values)) * batch.squared_unit};
    }
    std::vector<Expr> terms;
    Expr precise = f64(0);
    for (const Sample& sample : samples) {
      terms.push_back(sample.value_if_selected(sample.value, 0.0F));
      precise = strict(precise, Internal::Call::strict_add, f64(terms.back()));
    }
    const Expr single = sum_by_pairs(terms);
    return {sum[0] + branch(!is_finite_bits(single), precise, f64(single))};
  }
  State widen(const State& sum, const Run&) const override {
    return {cast(addend_.wide(), sum[0])};
  }
  State identity() const override { return {cast(addend_.wide(), 0)}; }
  State merge(const State& a, const State& b) const override { return {a[0] + b[0]}; }
  State results(const State& total, const Totals& totals) const override {
    const Expr sum = f64(total[0]);
    return {squares_ ? select(totals.root, sqrt(sum), sum) : sum};
  }

 private:
  FoldInput input_;
  bool squares_;
  Addend addend_;
};

}  // namespace

std::shared_ptr<Fold> make_sum(const FoldInput& input) {
  return std::make_shared<Sum>(input, false);
}

std::shared_ptr<Fold> make_sum_of_squares(const FoldInput& input) {
  return std::make_shared<Sum>(input, true);
}

}  // namespace sylvite::gen
