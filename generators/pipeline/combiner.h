// How a window's values combine. It knows nothing of tensors, loops or targets.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// Narrow sums hold this many terms in one chain: an f32 one then errs by under 8e-6.
constexpr int kMaxChain = 128;

class Combiner {
 public:
  using Term = std::function<Expr(Type sum, const Expr& value)>;
  // `cells`, the divisor, has the type of `total`, which is i32, f32 or f64.
  using Finish = std::function<Expr(const Expr& total, const Expr& cells)>;

  // `type` is that of the values. It may be f16, whose values are passed and returned as u16 bits.
  static Combiner greatest(Type type, const Arithmetic& arithmetic);  // A NaN wins.
  static Combiner least(Type type, const Arithmetic& arithmetic);
  static Combiner adding(Type type, Type sum, Term term, Finish finish);

  // Totals of 64 bits, which hold any window, and which are divided by nothing.
  struct Rule {
    Expr identity;
    std::function<Expr(const Expr& value)> term;
    std::function<Expr(const Expr& a, const Expr& b)> combine;
    std::function<Expr(const Expr& total)> finish;
  };
  static Combiner by_rule(Type type, const Rule& rule);

  // For a form whose narrow sums never have more terms than one chain.
  void narrow_to_one_chain();

  // A least is the greatest of inverted values.
  bool is_max() const { return !term_ && !rule_; }
  bool takes_divisor() const { return static_cast<bool>(term_); }
  Type narrow() const { return narrow_; }
  // What a vector's lanes are counted in. runtime/paths/pool_paths.cpp relies on it.
  Type lane_type() const { return is_max() ? type_ : Halide::Int(32); }

  Expr identity() const;
  Expr term(const Expr& element) const;
  // Of two or three values, all narrow or all wide. Three at once may be cheaper.
  Expr combine(const std::vector<Expr>& values) const;
  Expr combine(const Expr& a, const Expr& b) const { return combine({a, b}); }
  // A wide value holds any window's total, exactly if the elements are integers.
  Expr widen(const Expr& total) const;

  // `divisor` is u32. A narrow integer total must be of fewer than 2^10 cells.
  Expr finish(const Expr& total, const Expr& divisor) const;

 private:
  Combiner(Type type, Type narrow) : type_(type), narrow_(narrow) {}
  bool has_keys() const { return is_max() && type_.is_float() && !narrow_.is_float(); }
  Expr inverted_if_least(const Expr& value) const;

  Type type_;
  Type narrow_;
  Term term_;
  Finish finish_;
  std::optional<Rule> rule_;
  bool is_least_ = false;
};

}  // namespace sylvite::gen
