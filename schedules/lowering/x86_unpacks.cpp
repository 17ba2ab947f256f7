#include "schedules/lowering/x86_unpacks.h"

#include "schedules/lowering/x86_packs.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

constexpr int kRegisterBits = 256;

bool is_arithmetic(const Expr& value) {
  return value.as<Add>() != nullptr || value.as<Sub>() != nullptr || value.as<Mul>() != nullptr ||
         value.as<Min>() != nullptr || value.as<Max>() != nullptr;
}

// Redoes a formula of `wide` elements for one register of them, which takes the `part`th few
// elements from each half of a narrow register.
class OfOnePart : public IRMutator {
 public:
  OfOnePart(Type wide, int part, Expr zeros)
      : wide_(wide), lanes_(kRegisterBits / wide.bits()), part_(part), zeros_(std::move(zeros)) {}
  bool is_elementwise = true;

  using IRMutator::mutate;
  Expr mutate(const Expr& value) override {
    if (const auto* same = value.as<Broadcast>(); same != nullptr && same->value.type().is_scalar())
      return Broadcast::make(same->value, lanes_);
    const Type fewer = value.type().with_lanes(lanes_);
    if (value.type().bits() != wide_.bits() || value.type().lanes() != wide_.lanes())
      return refused(fewer);
    if (const auto* op = value.as<Cast>()) return cast(fewer, converted(op->value));
    if (const auto* op = value.as<Reinterpret>();
        op != nullptr && op->value.type().bits() == wide_.bits())
      return reinterpret(fewer, mutate(op->value));
    if (const auto* op = value.as<Call>()) return of_call(op, fewer);
    return is_arithmetic(value) ? IRMutator::mutate(value) : refused(fewer);
  }

 private:
  Expr refused(Type type) {
    is_elementwise = false;
    return make_zero(type);
  }

  Expr of_call(const Call* call, Type fewer) {
    if (call->is_intrinsic({Call::widening_add, Call::widening_sub, Call::widening_mul,
                            Call::widen_right_add, Call::widen_right_mul}))
      return mutate(lower_intrinsic(call));
    if (!call->is_strict_float_intrinsic() &&
        !call->is_intrinsic(
            {Call::shift_left, Call::shift_right, Call::rounding_shift_right, Call::bitwise_and}))
      return refused(fewer);
    return Call::make(fewer, call->name, mutate(call->args), call->call_type);
  }

  // The operand of a conversion, which may be narrow.
  Expr converted(const Expr& operand) {
    if (operand.type() != zeros_.type() || operand.as<Broadcast>() != nullptr)
      return mutate(operand);
    const int count = wide_.lanes(), in_half = lanes_ / 2, ratio = count / lanes_;
    std::vector<int> order(count);
    for (int i = 0; i < count; ++i) {
      const int element = i / ratio / in_half * count / 2 + part_ * in_half + i / ratio % in_half;
      order[i] = i % ratio == 0 ? element : count + element;
    }
    return Reinterpret::make(Int(wide_.bits(), lanes_), Shuffle::make({operand, zeros_}, order));
  }

  Type wide_;
  int lanes_, part_;
  Expr zeros_;
};

class WidenWithinHalves : public Pass {
 public:
  explicit WidenWithinHalves(Expr zero) : zero_(std::move(zero)) {}

 private:
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    const bool is_pack = call->is_intrinsic(Call::saturating_cast) && call->args[0].type().is_int();
    const Expr result = is_pack ? packed(call->type, call->args[0]) : Expr();
    return result.defined() ? result : IRMutator::visit(call);
  }

  Expr visit(const Cast* op) override {
    const bool fits = op->value.type().is_int_or_uint() && op->type.is_uint() &&
                      op->type.can_represent(constant_integer_bounds(op->value));
    const Expr result = fits ? packed(op->type, op->value) : Expr();
    return result.defined() ? result : IRMutator::visit(op);
  }

  Expr packed(Type to, const Expr& formula) {
    const Type wide = formula.type();
    if (!to.is_uint() || to.is_bool() || to.bits() * to.lanes() != kRegisterBits ||
        wide.bits() <= to.bits() || wide.bits() > 32)
      return {};
    const Expr zeros =
        to.bits() == 16 ? Broadcast::make(cast<uint16_t>(zero_), to.lanes()) : make_zero(to);
    std::vector<Expr> parts;
    for (int part = 0; part < wide.bits() / to.bits(); ++part) {
      OfOnePart one(wide, part, zeros);
      parts.push_back(
          reinterpret(Int(wide.bits(), kRegisterBits / wide.bits()), one.mutate(formula)));
      if (!one.is_elementwise) return {};
    }
    has_matched = true;
    const auto pair = [&](int i) { return packed_in_lanes(Int(16), parts[i], parts[i + 1]); };
    return parts.size() == 2 ? packed_in_lanes(to.element_of(), parts[0], parts[1])
                             : packed_in_lanes(UInt(8), pair(0), pair(2));
  }

  Expr zero_;
};

}  // namespace

void widen_within_halves(const Lowering& lowering, const Expr& zero) {
  const Target& target = lowering.target();
  if (target.has_feature(Target::AVX2) && !target.has_feature(Target::AVX512_Skylake))
    lowering.add<WidenWithinHalves>(__func__, zero);
}

}  // namespace sylvite::gen
