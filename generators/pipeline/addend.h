// One sum within a fold: its term, and the narrowest accumulator that is exact and that pays.
#pragma once

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

class Addend {
 public:
  // With `squares`, each value is squared.
  Addend(const FoldInput& input, bool squares);

  int max_run() const;
  Type narrow() const { return narrow_; }
  Type wide() const { return narrow_.with_bits(64); }
  Expr term(const Sample& sample) const;

 private:
  // How many terms an integer type can add up.
  double terms_held(Type type) const;

  bool squares_;
  ValueRange range_;  // Of a term.
  Type narrow_;
};

}  // namespace sylvite::gen
