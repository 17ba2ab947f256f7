// How a window's values combine. It knows nothing of tensors, loops or targets.
#pragma once

#include <Halide.h>

#include "generators/arithmetic.h"

namespace sylvite::gen {

enum class PoolKind { max, average, l2 };

// Narrow sums hold this many terms in one chain: an f32 one then errs by under 8e-6.
constexpr int kMaxChain = 128;

class Combiner {
 public:
  // `type` may be f16, whose values are passed and returned as their u16 bits.
  Combiner(PoolKind kind, Halide::Type type, const Halide::Expr& zero_point,
           const Arithmetic& arithmetic);

  // For a form whose narrow sums never have more terms than one chain.
  void narrow_to_one_chain();

  bool is_max() const { return kind_ == PoolKind::max; }
  Halide::Type narrow() const { return narrow_; }
  // What a vector's lanes are counted in. runtime/ops/pool_forms.cpp relies on it.
  Halide::Type lane_type() const { return is_max() ? type_ : Halide::Int(32); }

  Halide::Expr identity() const;
  Halide::Expr term(const Halide::Expr& element) const;
  // Of two or three values, all narrow or all wide. Three at once may be cheaper.
  Halide::Expr combine(const std::vector<Halide::Expr>& values) const;
  Halide::Expr combine(const Halide::Expr& a, const Halide::Expr& b) const {
    return combine({a, b});
  }
  // A wide value holds any window's total, exactly if the elements are integers.
  Halide::Expr widen(const Halide::Expr& total) const;

  // `divisor` is u32. A narrow integer total must be of fewer than 2^10 cells.
  Halide::Expr finish(const Halide::Expr& total, const Halide::Expr& divisor) const;

 private:
  bool has_keys() const { return is_max() && type_.is_float() && !narrow_.is_float(); }

  PoolKind kind_;
  Halide::Type type_;
  Halide::Type narrow_;
  Halide::Expr zero_point_;
  bool emulates_half_;
};

}  // namespace sylvite::gen
