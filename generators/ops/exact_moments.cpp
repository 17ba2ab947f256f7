// The mean and deviation of 8- and 16-bit images.
#include "generators/ops/moments.h"
#include "generators/pipeline/addend.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u64;

// The state is the sum, the sum of squares and, under a mask, the count. All three are exact.
class ExactMoments : public Fold {
 public:
  explicit ExactMoments(const FoldInput& input)
      : masked_(input.masked), sum_(input, false), squares_(input, true) {}

  int max_run() const override { return std::min(sum_.max_run(), squares_.max_run()); }
  bool is_widening_sum() const override { return true; }

  State start(const Expr&) const override {
    return trimmed({cast(sum_.narrow(), 0), cast(squares_.narrow(), 0), cast(count_type(), 0)});
  }
  State step(const State& sums, const Sample& sample) const override {
    State next = {sums[0] + sum_.term(sample), sums[1] + squares_.term(sample)};
    if (masked_) {
      const Type element = UInt(sample.value.type().bits());
      next.push_back(sums[2] + cast(count_type(), cast(element, sample.selected)));
    }
    return next;
  }
  State widen(const State& sums, const Run&) const override {
    State wide = {i64(sums[0]), u64(sums[1])};
    if (masked_) wide.push_back(u64(sums[2]));
    return wide;
  }
  State identity() const override { return trimmed({i64(0), u64(0), u64(0)}); }
  State merge(const State& a, const State& b) const override {
    State sums;
    for (size_t i = 0; i < a.size(); ++i) sums.push_back(a[i] + b[i]);
    return sums;
  }

  // Squares are moved, exactly, to the integer nearest the mean. What is left to subtract in
  // floating point is then at most half of them, so it cannot cancel.
  State results(const State& total, const Totals& totals) const override {
    const Expr count = max(i64(masked_ ? total[2] : totals.pixels), 1);
    const Expr mean = f64(total[0]) / f64(count);
    const Expr centre = i64(i32(round(mean)));
    const Expr excess = total[0] - centre * count;
    const Expr squares = total[1] - u64(centre) * u64(total[0] + excess);  // Wraps on the way.
    const Expr offset = f64(excess) / f64(count);
    return {mean, sqrt((f64(squares) - f64(excess) * offset) / f64(count))};
  }

 private:
  Type count_type() const { return UInt(sum_.narrow().bits()); }
  State trimmed(State state) const {
    if (!masked_) state.pop_back();
    return state;
  }

  bool masked_;
  Addend sum_;
  Addend squares_;
};

}  // namespace

std::shared_ptr<Fold> make_exact_moments(const FoldInput& input) {
  return std::make_shared<ExactMoments>(input);
}

}  // namespace sylvite::gen
