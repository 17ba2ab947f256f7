// A fold says how values combine. It knows nothing of images, loops or targets.
#pragma once

#include <Halide.h>

#include <functional>
#include <memory>
#include <vector>

#include "generators/arithmetic.h"
#include "generators/expressions.h"

namespace sylvite::gen {

using State = std::vector<Halide::Expr>;

// One element, as a lane meets it.
struct Sample {
  Halide::Expr value;
  Halide::Expr other;      // The second image's value, for folds of a difference.
  Halide::Expr selected;   // Undefined where every element counts.
  Halide::Expr mark;       // Grows with the element's position, and is below max_run().
  Halide::Expr lane_zero;  // 0, in a form that the compiler takes to differ between lanes.
  bool in_order = true;    // False where the lane may already have met later elements.

  Halide::Expr value_if_selected(const Halide::Expr& chosen, const Halide::Expr& otherwise) const {
    return selected.defined() ? select(selected, chosen, otherwise) : chosen;
  }
};

// What the traversal knows about a lane whose run has ended.
struct Run {
  Halide::Expr length;                                 // Elements met, selected or not.
  std::function<Halide::Expr(Halide::Expr)> index_of;  // From a mark to a u32 row-major index.
};

// What turns a total into results.
struct Totals {
  Halide::Expr pixels;  // u64, selected or not.
  Halide::Expr width;   // In pixels.
  Halide::Expr root;    // Whether a sum is wanted as its square root.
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
  virtual bool reads_other() const { return false; }
  // The most samples that step_batch() takes for less than their separate steps.
  virtual int max_batch() const { return 1; }

  // `nearby` is an element of the lane's channel, which the mask may leave out.
  virtual State start(const Halide::Expr& nearby) const = 0;
  virtual State step(const State& narrow, const Sample& sample) const = 0;
  // For a power of two of samples.
  virtual State step_batch(State narrow, const std::vector<Sample>& samples) const {
    for (const Sample& sample : samples) narrow = step(narrow, sample);
    return narrow;
  }
  virtual State widen(const State& narrow, const Run& run) const = 0;

  virtual State identity() const = 0;
  virtual State merge(const State& a, const State& b) const = 0;
  // f64 values, in the order in which the public API reports them.
  virtual State results(const State& total, const Totals& totals) const = 0;
};

struct FoldInput {
  Halide::Type type;
  bool masked = false;
  Arithmetic arithmetic;

  Halide::Type in_register(Halide::Type narrow) const {
    return narrow.with_bits(std::max(narrow.bits(), arithmetic.register_bits));
  }
};

// What is taken of each element before it is combined.
enum class Map { value, magnitude, square, distance, square_distance, non_zero };

enum class Combine { add, peak, extremes, located_extremes, moments };

// Every narrow sum may take this many terms in f64: with at most as many runs to a task and 256
// tasks, no term passes through more than 9007 additions, which keeps the error under 1e-12.
constexpr int kMaxRun = 4096;

std::unique_ptr<Fold> make_sum(const FoldInput& input, Map map);
std::unique_ptr<Fold> make_peak(const FoldInput& input, Map map);
std::unique_ptr<Fold> make_extremes(const FoldInput& input, bool located);
std::unique_ptr<Fold> make_extreme(const FoldInput& input, const Halide::Expr& least);
std::unique_ptr<Fold> make_integer_moments(const FoldInput& input);
std::unique_ptr<Fold> make_pivoted_moments(const FoldInput& input);

inline std::unique_ptr<Fold> make_fold(const FoldInput& input, Map map, Combine combine) {
  switch (combine) {
    case Combine::add: return make_sum(input, map);
    case Combine::peak: return make_peak(input, map);
    case Combine::extremes: return make_extremes(input, false);
    case Combine::located_extremes: return make_extremes(input, true);
    case Combine::moments: break;
  }
  return input.type.bits() <= 16 ? make_integer_moments(input) : make_pivoted_moments(input);
}

}  // namespace sylvite::gen
