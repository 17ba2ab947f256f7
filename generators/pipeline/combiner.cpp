#include "generators/pipeline/combiner.h"

#include "generators/pipeline/expressions.h"
#include "generators/pipeline/ordering.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::f64;
using ConciseCasts::i32;

// Strict, or LLVM would drop the test for NaN where f16 is emulated.
Expr plus(const Expr& a, const Expr& b) {
  return a.type().is_float() ? strict(a, Internal::Call::strict_add, b) : a + b;
}

}  // namespace

// Floats that the machine cannot compare are compared as integer keys.
Combiner Combiner::greatest(Type type, const Arithmetic& arithmetic) {
  if (type == Float(32) && arithmetic.compares_nan) return {type, type};
  const int bits = std::max(type.bits(), arithmetic.register_bits);
  return {type, type.is_uint() ? UInt(bits) : Int(bits)};
}

Combiner Combiner::least(Type type, const Arithmetic& arithmetic) {
  Combiner combiner = greatest(type, arithmetic);
  combiner.is_least_ = true;
  return combiner;
}

Combiner Combiner::by_rule(Type type, const Rule& rule) {
  Combiner combiner(type, rule.identity.type());
  combiner.rule_ = rule;
  return combiner;
}

Expr Combiner::inverted_if_least(const Expr& value) const {
  if (!is_least_) return value;
  const Type bits = UInt(type_.bits());
  const Expr flips = type_.is_float() ? ~(bits.max() >> 1) : bits.max();
  return reinterpret(value.type(), reinterpret(bits, value) ^ flips);
}

Combiner Combiner::adding(Type type, Type sum, Term term, Finish finish) {
  Combiner combiner(type, sum);
  combiner.term_ = std::move(term);
  combiner.finish_ = std::move(finish);
  return combiner;
}

void Combiner::narrow_to_one_chain() {
  static_assert(kMaxChain * UINT8_MAX <= INT16_MAX);
  if (takes_divisor() && type_.bits() == 8) narrow_ = Int(16);
}

Expr Combiner::identity() const {
  if (rule_) return rule_->identity;
  if (!is_max()) return cast(narrow_, 0);
  return cast(narrow_, has_keys() ? Int(type_.bits()).min() : type_.min());
}

Expr Combiner::term(const Expr& element) const {
  if (!is_max()) return rule_ ? rule_->term(element) : term_(narrow_, element);
  const Expr value = inverted_if_least(element);
  return cast(narrow_, has_keys() ? swap_key_and_bits(bits_of(value)) : value);
}

Expr Combiner::combine(const std::vector<Expr>& values) const {
  if (is_max() && narrow_.is_float()) return greatest_or_nan(values);
  Expr total = values[0];
  for (size_t i = 1; i < values.size(); ++i) {
    total = rule_      ? rule_->combine(total, values[i])
            : is_max() ? max(total, values[i])
                       : plus(total, values[i]);
  }
  return total;
}

Expr Combiner::widen(const Expr& total) const {
  return takes_divisor() ? f64(total) : total;
}

Expr Combiner::finish(const Expr& total, const Expr& divisor) const {
  const Type stored = type_ == Float(16) ? UInt(16) : type_;
  if (rule_) return rule_->finish(total);
  if (has_keys()) {
    return inverted_if_least(
        reinterpret(stored, swap_key_and_bits(cast(Int(type_.bits()), total))));
  }
  if (is_max()) return inverted_if_least(cast(stored, total));
  // LLVM would join two narrowings into one from f64, which is a library call for each lane.
  if (type_ == Float(16) && total.type() == Float(64)) return finish(f32(total), divisor);
  if (total.type() == Int(16)) return finish(i32(total), divisor);
  const Type type = total.type();
  return finish_(total, type.bits() == 64 ? f64(divisor) : cast(type, i32(divisor)));
}

}  // namespace sylvite::gen
