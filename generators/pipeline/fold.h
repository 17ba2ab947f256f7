// The fold kind of stage. A Fold says how values combine, and knows nothing of loops or targets.
#pragma once

#include <Halide.h>

#include <functional>
#include <memory>
#include <vector>

#include "generators/pipeline/expressions.h"
#include "generators/pipeline/image.h"

namespace sylvite::gen {

using State = std::vector<Expr>;

// One element, as a lane meets it.
struct Sample {
  Expr value;
  Expr selected;         // Undefined where every element counts.
  Expr mark;             // Grows with the element's position, and is below max_run().
  Expr lane_zero;        // 0, in a form that the compiler takes to differ between lanes.
  bool in_order = true;  // False where the lane may already have met later elements.

  Expr value_if_selected(const Expr& chosen, const Expr& otherwise) const {
    return selected.defined() ? select(selected, chosen, otherwise) : chosen;
  }
};

// What the traversal knows about a lane whose run has ended.
struct Run {
  Expr length;                         // Elements met, selected or not.
  std::function<Expr(Expr)> index_of;  // From a mark to a u32 row-major index.
};

// What turns a total into results.
struct Totals {
  Expr pixels;  // u64, selected or not.
  Expr width;   // In pixels.
  Expr root;    // Whether a sum of squares is wanted as its square root.
};

// A lane starts a narrow state, steps it through a bounded run of elements, and widens it. Wide
// states merge in any order, and cannot overflow within 2^32 - 1 elements.
class Fold {
 public:
  virtual ~Fold() = default;

  // The longest run, a power of two, that keeps a narrow state exact or within its error bound.
  virtual int max_run() const = 0;
  // Whether step() only adds widened terms, so that an instruction may add neighbours first.
  virtual bool is_widening_sum() const { return false; }
  // The most samples that step_batch() takes for less than their separate steps.
  virtual int max_batch() const { return 1; }

  // `nearby` is an element of the lane's channel, which the mask may leave out.
  virtual State start(const Expr& nearby) const = 0;
  virtual State step(const State& narrow, const Sample& sample) const = 0;
  // For a power of two of samples.
  virtual State step_batch(State narrow, const std::vector<Sample>& samples) const {
    for (const Sample& sample : samples) narrow = step(narrow, sample);
    return narrow;
  }
  virtual State widen(const State& narrow, const Run& run) const = 0;

  virtual State identity() const = 0;
  virtual State merge(const State& a, const State& b) const = 0;
  // The same for less, within a task of up to about 2^24 elements. Tasks then take merge().
  virtual State merge_in_task(const State& a, const State& b) const { return merge(a, b); }
  // f64 values, in the order in which the public API reports them.
  virtual State results(const State& total, const Totals& totals) const = 0;
};

struct FoldInput {
  Type type;
  ValueRange range;
  bool masked = false;
  Arithmetic arithmetic;

  Type in_register(Type narrow) const {
    return narrow.with_bits(std::max(narrow.bits(), arithmetic.register_bits));
  }
};

// Every narrow sum may take this many terms in f64: with at most as many runs to a task and 256
// tasks, no term passes through more than 9007 additions, which keeps the error under 1e-12.
constexpr int kMaxRun = 4096;

std::shared_ptr<Fold> make_sum(const FoldInput& input);
std::shared_ptr<Fold> make_sum_of_squares(const FoldInput& input);
// The greatest of some magnitudes, where a NaN wins.
std::shared_ptr<Fold> make_peak(const FoldInput& input);
// The greatest value, or the least, where a NaN wins.
std::shared_ptr<Fold> make_extreme(const FoldInput& input, const Expr& least);
// The least and the greatest value that is not NaN, or two zeros if there is none.
std::shared_ptr<Fold> make_extremes(const FoldInput& input);
// The same, and then the x and y at which each first occurs, or -1.
std::shared_ptr<Fold> make_located_extremes(const FoldInput& input);

// A few numbers, from the terms of a whole image that a mask selects.
struct Statistic {
  Image terms, mask;
  std::shared_ptr<const Fold> fold;
  Expr merges_channels = Halide::Internal::const_false();
  Expr root = Halide::Internal::const_false();  // See Totals.
};

// With a result for each channel.
inline Statistic fold(const std::function<std::shared_ptr<Fold>(const FoldInput&)>& make,
                      const Image& terms, const Image& mask = {}) {
  return {terms, mask, make({terms.type(), terms.range(), mask.defined(), terms.arithmetic()})};
}

// These two may depend on an argument, so that one kernel serves a sum and a norm.
inline Statistic over_all_channels(Statistic statistic,
                                   const Expr& when = Halide::Internal::const_true()) {
  statistic.merges_channels = Halide::Internal::simplify(statistic.merges_channels || when);
  return statistic;
}

inline Statistic square_root(Statistic statistic,
                             const Expr& when = Halide::Internal::const_true()) {
  statistic.root = when;
  return statistic;
}

// One f64 for each channel of each row, or of each column: a fold of one field, with no mask.
struct LineStatistic {
  Statistic of_line;
  std::function<Expr(const Expr& result)> finish;
};

// One step of such a fold over these values.
inline Expr step_values(const Fold& fold, const Expr& state, const std::vector<Expr>& values) {
  std::vector<Sample> samples(values.size());
  for (size_t i = 0; i < values.size(); ++i) samples[i].value = values[i];
  return fold.step_batch({state}, samples)[0];
}

}  // namespace sylvite::gen
