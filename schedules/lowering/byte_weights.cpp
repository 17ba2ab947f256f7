#include "schedules/lowering/byte_weights.h"

#include <array>
#include <map>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// A weight that is the same in every lane, as a scalar i16. One that may not fit is not defined.
Expr weight_in(const Expr& factor) {
  if (const auto constant = as_const_uint(factor))
    return *constant <= INT16_MAX ? make_const(Int(16), *constant) : Expr();
  const auto* same = factor.as<Broadcast>();
  return same != nullptr && same->value.type() == Int(16) ? same->value : Expr();
}

// One multiply-add: the two i16 of each word, times a weight each.
Expr weighed_halves(const Expr& words, const Expr& low, const Expr& high) {
  const int lanes = words.type().lanes();
  const auto bits = [](const Expr& weight) {
    return cast<uint32_t>(weight.defined() ? reinterpret<uint16_t>(weight) : Expr(0));
  };
  const Expr pair = Broadcast::make(simplify(bits(low) | bits(high) << 16), lanes);
  const Type halves = Int(16, 2 * lanes);
  const Expr products = widening_mul(reinterpret(halves, words), reinterpret(halves, pair));
  return VectorReduce::make(VectorReduce::Add, products, lanes);
}

struct WeightedBytes {
  Expr words;
  std::array<Expr, 4> weights = {};

  // Whether all of the sum's terms are different bytes of the same words, with such weights.
  bool take(const Expr& sum) {
    if (const auto* both = sum.as<Add>()) return take(both->a) && take(both->b);
    const Call* product = Call::as_intrinsic(sum, {Call::widening_mul});
    const auto* widened = product != nullptr ? product->args[0].as<Cast>() : nullptr;
    const auto* byte = widened != nullptr ? widened->value.as<Cast>() : nullptr;
    if (byte == nullptr || byte->type.element_of() != UInt(8)) return false;
    const Call* moved = Call::as_intrinsic(byte->value, {Call::shift_right});
    const Expr& source = moved != nullptr ? moved->args[0] : byte->value;
    const uint64_t shift = moved != nullptr ? as_const_uint(moved->args[1]).value_or(1) : 0;
    if (source.type().element_of() != UInt(32) || shift % 8 != 0 || shift >= 32) return false;
    if (!words.defined()) words = source;
    Expr& weight = weights[shift / 8];
    return !std::exchange(weight, weight_in(product->args[1])).defined() && weight.defined() &&
           equal(words, source);
  }

  // An i32, of under 2^25.
  Expr total() const {
    const Expr halves = reinterpret(UInt(16, 2 * words.type().lanes()), words);
    return weighed_halves(reinterpret(words.type(), halves & 255), weights[0], weights[2]) +
           weighed_halves(reinterpret(words.type(), halves >> 8), weights[1], weights[3]);
  }
};

struct WeightedHalves {
  std::map<Expr, std::array<Expr, 2>, IRDeepCompare> weights = {};

  // Whether all of the sum's terms are different halves of words, as i16, with such weights.
  bool take(const Expr& sum) {
    if (const auto* both = sum.as<Add>()) return take(both->a) && take(both->b);
    const Call* product = Call::as_intrinsic(sum, {Call::widening_mul});
    const auto* half = product != nullptr ? product->args[0].as<Cast>() : nullptr;
    if (half == nullptr || half->type.element_of() != Int(16)) return false;
    const auto* inner = half->value.as<Cast>();
    const Expr& word = inner != nullptr && inner->type.bits() == 16 ? inner->value : half->value;
    if (word.type().element_of() != UInt(32)) return false;
    const Call* moved = Call::as_intrinsic(word, {Call::shift_right});
    const bool is_high = moved != nullptr && is_const(moved->args[1], 16);
    Expr& weight = weights[is_high ? moved->args[0] : word][is_high ? 1 : 0];
    return !std::exchange(weight, weight_in(product->args[1])).defined() && weight.defined();
  }

  Expr total() const {
    Expr sum;
    for (const auto& [words, pair] : weights) {
      const Expr term = weighed_halves(words, pair[0], pair[1]);
      sum = sum.defined() ? sum + term : term;
    }
    return sum;
  }
};

class WeighBytesInPlace : public Pass {
  using IRMutator::visit;

  // Not defined for any other sum.
  Expr total_of(const Expr& sum) {
    WeightedBytes bytes;
    if (sum.type().bits() != 32 || sum.type().is_float() || sum.as<Add>() == nullptr ||
        !bytes.take(sum))
      return {};
    has_matched = true;
    return bytes.total();
  }

  Expr visit(const Add* sum) override {
    const Expr total = total_of(sum);
    if (total.defined()) return cast(sum->type, total);
    WeightedHalves halves;
    if (sum->type.element_of() != Int(32) || !halves.take(sum)) return IRMutator::visit(sum);
    has_matched = true;
    return halves.total();
  }

  // A mean that fits its byte is saturated, which spares a mask for each register.
  Expr visit(const Cast* narrowed) override {
    const Type type = narrowed->type;
    const Expr wide = mutate(narrowed->value);
    if (wide.same_as(narrowed->value)) return narrowed;
    if (type.element_of() != UInt(8) || wide.type().bits() != 32 || wide.type().is_float() ||
        !type.can_represent(constant_integer_bounds(narrowed->value)))
      return Cast::make(type, wide);
    return Call::make(type, Call::saturating_cast, {cast(Int(32, type.lanes()), wide)},
                      Call::PureIntrinsic);
  }

  // Such a sum has room for the half, which Halide would take four more instructions to add.
  Expr visit(const Call* call) override {
    if (!call->is_intrinsic(Call::rounding_shift_right)) return IRMutator::visit(call);
    const auto shift = static_cast<int>(as_const_uint(call->args[1]).value_or(0));
    const Expr total = shift > 0 && shift < 31 ? total_of(call->args[0]) : Expr();
    if (!total.defined()) return IRMutator::visit(call);
    return cast(call->type, total + (1 << (shift - 1))) >> shift;
  }
};

}  // namespace

void weigh_bytes_in_place(const Lowering& lowering) {
  if (lowering.target().arch == Target::X86) lowering.add<WeighBytesInPlace>(__func__);
}

}  // namespace sylvite::gen
