#include "schedules/lowering/rounding.h"

#include <numeric>
#include <set>

#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// What nearest_integer() adds, and its bits.
constexpr double kShifter = 0x1.8p23;
constexpr int kShifterBits = 0x4b400000;

// What nearest_integer() of a vector of f32 rounds, given the bits of its sum.
Expr shifted_in(const Reinterpret* bits) {
  const Call* sum = bits != nullptr ? Call::as_intrinsic(bits->value, {Call::strict_add}) : nullptr;
  const bool matches = sum != nullptr && sum->type.element_of() == Float(32) &&
                       sum->type.lanes() % 4 == 0 && as_const_float(sum->args[1]) == kShifter;
  return matches ? sum->args[0] : Expr();
}

// What kept_between() raises to 0.
Expr raised_in(const Expr& reals) {
  const Select* choice = reals.as<Select>();
  if (choice == nullptr || as_const_float(choice->false_value) != 0.0) return {};
  const Call* less = Call::as_intrinsic(choice->condition, {Call::strict_lt});
  const bool matches = less != nullptr && as_const_float(less->args[0]) == 0.0 &&
                       graph_equal(less->args[1], choice->true_value);
  return matches ? choice->true_value : Expr();
}

class RoundByInstruction : public Pass {
 public:
  explicit RoundByInstruction(const Target& target) : target_(target) {}

 private:
  using IRMutator::visit;

  Expr in_register(const Expr& reals) const {
    const int lanes = reals.type().lanes();
    if (target_.arch == Target::ARM)
      return instruction("aarch64.neon.fcvtns.v4i32.v4f32", Int(32, lanes), {reals});
    if (lanes < 16)
      return instruction(lanes == 8 ? "x86.avx.cvt.ps2dq.256" : "x86.sse2.cvtps2dq", Int(32, lanes),
                         {reals});
    constexpr int kCurrentRounding = 4;
    return instruction("x86.avx512.mask.cvtps2dq.512", Int(32, lanes),
                       {reals, make_zero(Int(32, lanes)), UInt(16).max(), kCurrentRounding});
  }

  Expr rounded(const Expr& reals) {
    has_matched = true;
    const std::string name = unique_name("reals");
    const Expr whole =
        by_pieces({Variable::make(reals.type(), name)},
                  std::gcd(reals.type().lanes(), target_.natural_vector_size(Float(32))),
                  [&](const std::vector<Expr>& piece) { return in_register(piece[0]); });
    return Let::make(name, mutate(reals), whole);
  }

  Expr visit(const Reinterpret* bits) override {
    const Expr reals = shifted_in(bits);
    if (!reals.defined()) return IRMutator::visit(bits);
    const Type words = UInt(32, reals.type().lanes());
    return reinterpret(bits->type, Reinterpret::make(words, rounded(reals)) + kShifterBits);
  }

  Expr visit(const Let* let) override {
    if (is_shifter_bits(let->value)) names_of_bits_.insert(let->name);
    return IRMutator::visit(let);
  }

  bool is_shifter_bits(const Expr& value) const {
    if (const auto* name = value.as<Variable>()) return names_of_bits_.count(name->name) != 0;
    if (const auto* each = value.as<Broadcast>()) return is_shifter_bits(each->value);
    const auto* bits = value.as<Reinterpret>();
    return bits != nullptr && as_const_float(bits->value) == kShifter;
  }

  // As shifted_in(), given the whole of a nearest_integer().
  Expr rounded_in(const Expr& whole) const {
    const Cast* cast = whole.type().element_of() == Int(32) ? whole.as<Cast>() : nullptr;
    const Sub* difference = cast != nullptr ? cast->value.as<Sub>() : nullptr;
    if (difference == nullptr || !is_shifter_bits(difference->b)) return {};
    return shifted_in(difference->a.as<Reinterpret>());
  }

  // Neither instruction makes a positive number of a NaN or of a negative one, so an unsigned
  // result needs no floor of its own.
  Expr visit(const Call* call) override {
    if (!call->is_intrinsic(Call::saturating_cast) || !call->type.is_uint())
      return IRMutator::visit(call);
    const Expr reals = raised_in(rounded_in(call->args[0]));
    return reals.defined() ? saturating_cast(call->type, rounded(reals)) : IRMutator::visit(call);
  }

  Target target_;
  std::set<std::string> names_of_bits_;
};

class RoundShiftsUnchecked : public Pass {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    if (!call->is_intrinsic(Call::rounding_shift_right) || call->type.bits() != 32)
      return IRMutator::visit(call);
    const auto shift = static_cast<int>(as_const_uint(call->args[1]).value_or(0));
    if (shift < 1 || shift > 30) return IRMutator::visit(call);
    const int half = 1 << (shift - 1);
    if (!call->type.can_represent(constant_integer_bounds(call->args[0]) + half))
      return IRMutator::visit(call);
    has_matched = true;
    return (mutate(call->args[0]) + half) >> shift;
  }
};

}  // namespace

void round_by_instruction(const Lowering& lowering) {
  lowering.add<RoundByInstruction>(__func__, lowering.target());
}

void round_shifts_unchecked(const Lowering& lowering) {
  if (lowering.target().arch == Target::X86) lowering.add<RoundShiftsUnchecked>(__func__);
}

}  // namespace sylvite::gen
