// The mean and deviation of s32, f32 and f64 images, in one pass that does not cancel.
#include "generators/ops/moments.h"
#include "generators/pipeline/scaled_batch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;

// Strict, or the simplifier would undo the subtraction that keeps the offsets small.
Expr minus(const Expr& a, const Expr& b) {
  return strict(a, Internal::Call::strict_sub, b);
}

// Sums are of offsets from a finite pivot. A run pivots on one of its own elements, so squares
// cancel by at most the run's length. Each merge moves the pivot to the mean.
class PivotedMoments : public Fold {
 public:
  explicit PivotedMoments(const FoldInput& input) : input_(input) {}

  // The variance errs by at most run^2 * 2^-53 of itself: 7e-12 for 256, and 2e-9 for 4096.
  int max_run() const override { return input_.type == Float(32) ? kMaxRun : 256; }

  // A batch takes four times the f64 of a sum's.
  int max_batch() const override {
    return input_.type == Float(32) && input_.arithmetic.has_slow_f64 ? 2 * kMostScaledSamples : 1;
  }

  State start(const Expr& nearby) const override {
    if (keeps_count()) return {f64(0), f64(0), f64(0), counted(0)};
    return {select(can_pivot(nearby), f64(nearby), f64(0)), f64(0), f64(0)};
  }

  State step(const State& state, const Sample& sample) const override {
    const Expr value = f64(sample.value);
    Expr pivot = state[kPivot];
    if (keeps_count()) pivot = select(state[kCount] == 0 && can_pivot(sample.value), value, pivot);
    const Expr offset = sample.value_if_selected(minus(value, pivot), f64(0));
    State next = {pivot, state[kSum] + offset, state[kSquares] + offset * offset};
    if (keeps_count())
      next.push_back(state[kCount] + sample.value_if_selected(counted(1), counted(0)));
    return next;
  }

  // A batch is first summed in f32 about its own mean, so its squares do not cancel. With the
  // errors of that, the deviation errs by under 5e-7 of itself.
  State step_batch(State state, const std::vector<Sample>& samples) const override {
    if (samples.size() == 1 || max_batch() == 1) return Fold::step_batch(state, samples);
    const ScaledBatch batch(samples);
    const auto offsets_from = [&](const Expr& centre) {
      std::vector<Expr> offsets;
      for (size_t i = 0; i < samples.size(); ++i)
        offsets.push_back(samples[i].value_if_selected(minus(batch.values[i], centre), 0.0F));
      return offsets;
    };
    // Starting from a real element makes the mean of equal ones exact.
    Expr count = 0, base = 0.0F;
    for (size_t i = 0; i < samples.size(); ++i) {
      count += samples[i].value_if_selected(1, 0);
      base = samples[i].value_if_selected(batch.values[i], base);
    }
    count = Internal::simplify(count);
    const Expr mean =
        strict(base, Internal::Call::strict_add, sum_by_pairs(offsets_from(base)) / max(count, 1));
    const Expr centre = select(is_finite_bits(mean), mean, 0.0F),
               own_pivot = f64(centre) * batch.unit;
    const std::vector<Expr> offsets = offsets_from(centre);
    const Expr pivot = select(state[kCount] == 0, own_pivot, state[kPivot]);
    const State own =
        moved({own_pivot, f64(sum_by_pairs(offsets)) * batch.unit,
               f64(sum_of_squares_by_pairs(offsets)) * batch.squared_unit, f64(count)},
              pivot);
    return {pivot, state[kSum] + own[kSum], state[kSquares] + own[kSquares],
            state[kCount] + counted(count)};
  }

  State widen(const State& state, const Run& run) const override {
    const Expr count = f64(keeps_count() ? state[kCount] : run.length);
    return {select(count > 0, state[kPivot], f64(0)), state[kSum], state[kSquares], count};
  }

  State identity() const override { return {f64(0), f64(0), f64(0), f64(0)}; }

  State merge(const State& a, const State& b) const override {
    const Expr count = a[kCount] + b[kCount];
    // Starting from a real element keeps every offset of a constant image at exactly 0.
    const Expr base = select(a[kCount] > 0, a[kPivot], b[kPivot]);
    const Expr shift = (a[kSum] + moved(b, base)[kSum]) / max(count, 1);
    const Expr pivot = select(is_finite_bits(shift), base + shift, base);
    const State left = moved(a, pivot);
    const State right = moved(b, pivot);
    return {pivot, left[kSum] + right[kSum], left[kSquares] + right[kSquares], count};
  }

  // To keep the first's pivot spares a division and half of the rest. Squares may then cancel by
  // the task's length, which moves the deviation by under 1e-7 of itself: too much for all but f32.
  State merge_in_task(const State& a, const State& b) const override {
    if (max_batch() == 1) return merge(a, b);
    const Expr pivot = select(bits_of(a[kCount]) != 0, a[kPivot], b[kPivot]);
    const State right = moved(b, pivot);
    return {pivot, a[kSum] + right[kSum], a[kSquares] + right[kSquares], a[kCount] + b[kCount]};
  }

  State results(const State& total, const Totals&) const override {
    const Expr count = max(total[kCount], 1);
    const Expr offset = total[kSum] / count;
    const Expr variance = minus(total[kSquares] / count, offset * offset);
    // Not abs(), which turns 0 into -0.
    return {total[kPivot] + offset, sqrt(reinterpret<double>(magnitude_bits(variance)))};
  }

 private:
  enum Field { kPivot, kSum, kSquares, kCount };

  // Such a run pivots on the first that it selects.
  bool keeps_count() const { return input_.masked || max_batch() > 1; }

  // A run's count. In a vector, it is best as wide as the other fields.
  Expr counted(const Expr& count) const {
    return cast(input_.arithmetic.has_slow_f64 ? Int(32) : Float(64), count);
  }

  Expr can_pivot(const Expr& value) const {
    return input_.type.is_float() ? is_finite_bits(value) : Internal::const_true();
  }

  static State moved(const State& state, const Expr& pivot) {
    const Expr step = minus(state[kPivot], pivot);
    const Expr sum = state[kSum] + state[kCount] * step;
    return {pivot, sum, state[kSquares] + step * (state[kSum] + sum), state[kCount]};
  }

  FoldInput input_;
};

}  // namespace

std::shared_ptr<Fold> make_pivoted_moments(const FoldInput& input) {
  return std::make_shared<PivotedMoments>(input);
}

}  // namespace sylvite::gen
