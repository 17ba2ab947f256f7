// A statistic's state within a fused pass: some lanes that step through runs, and their totals.
#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

// Copies of a fold's state in memory, with an array for each field.
class States {
 public:
  States() = default;
  States(Code& code, const State& like, int count);
  explicit States(std::vector<Array> fields) : fields_(std::move(fields)) {}

  State load(const Expr& index, int lanes = 1) const;
  // Every value is worked out before any is stored. A scalar goes to each lane.
  void store(Code& code, const Expr& index, const State& values, int lanes = 1) const;

 private:
  std::vector<Array> fields_;
};

// How many totals a statistic has: one for each channel, or one for all.
int totals_of(const Statistic& statistic);

// Merges `count` states, each `stride` after the last.
State merged(Code& code, const Fold& fold, const States& states, const Expr& first,
             const Expr& count, int stride);

// Writes the results that come from one of its totals to the statistic's buffer.
void store_results(Code& code, const Fusion& fusion, const Fusion::Folded& folded, int index,
                   const State& total);

class Accumulator {
 public:
  // What a run covered, for the lanes of one of a step's pixels.
  using Describe = std::function<Run(const Expr& pixel)>;

  // It has lanes for this many pixels. With `adds_pairs`, a sum may add neighbours as it widens
  // them.
  Accumulator(Code& code, const Statistic& statistic, int pixels, bool adds_pairs);

  static int max_run(const Statistic& statistic, bool adds_pairs);

  // Takes a step's pixels, as many at a time as it has lanes for, each time with the next mark. A
  // run starts with the mark 0. `counts`, if defined, is non-zero for each pixel that is to be
  // taken.
  void take(Step& step, const Expr& mark, const Expr& counts);
  void end_run(const Describe& describe);
  // Of all the runs that have ended.
  State total(int index);

 private:
  void take_lanes(const Exprs& operands, const Expr& mark);
  State first_state() const;

  Code& code_;
  const Statistic& statistic_;
  const Fold& fold_;
  int channels_, elements_, lanes_;
  States narrow_, wide_;
};

}  // namespace sylvite::gen
