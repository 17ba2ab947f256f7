#include "schedules/lowering/rounding.h"

#include <numeric>

#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// What nearest_integer() adds, and its bits.
constexpr double kShifter = 0x1.8p23;
constexpr int kShifterBits = 0x4b400000;

class RoundByInstruction : public Pass {
 public:
  explicit RoundByInstruction(const Target& target) : target_(target) {}

 private:
  using IRMutator::visit;

  Expr rounded(const Expr& reals) const {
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

  Expr visit(const Reinterpret* bits) override {
    const Call* sum = Call::as_intrinsic(bits->value, {Call::strict_add});
    const int lanes = bits->type.lanes();
    if (sum == nullptr || sum->type != Float(32, lanes) || lanes % 4 != 0 ||
        as_const_float(sum->args[1]) != kShifter)
      return IRMutator::visit(bits);
    has_matched = true;
    const std::string name = unique_name("reals");
    const Expr whole = by_pieces({Variable::make(sum->type, name)},
                                 std::gcd(lanes, target_.natural_vector_size(Float(32))),
                                 [&](const std::vector<Expr>& piece) { return rounded(piece[0]); });
    const Expr shifted = Reinterpret::make(UInt(32, lanes), whole) + kShifterBits;
    return Let::make(name, mutate(sum->args[0]), reinterpret(bits->type, shifted));
  }

  Target target_;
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
