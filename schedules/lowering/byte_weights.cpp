#include "schedules/lowering/byte_weights.h"

#include <array>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

struct WeightedBytes {
  Expr words;
  std::array<uint64_t, 4> weights = {};

  // Whether all of the sum's terms are bytes of the same words, with weights that fit an i16.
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
    uint64_t& weight = weights[shift / 8];
    weight += as_const_uint(product->args[1]).value_or(UINT16_MAX);
    return weight <= INT16_MAX && equal(words, source);
  }

  // An i32, of under 2^25.
  Expr total() const {
    const int lanes = words.type().lanes();
    const auto weighed = [&](const Expr& bytes, int first) {
      const Expr pair =
          make_const(UInt(32, lanes), weights[first] | weights[first + 2] << uint64_t{16});
      const Type halves = Int(16, 2 * lanes);
      const Expr products = widening_mul(reinterpret(halves, bytes), reinterpret(halves, pair));
      return VectorReduce::make(VectorReduce::Add, products, lanes);
    };
    const Expr halves = reinterpret(UInt(16, 2 * lanes), words);
    return weighed(halves & 255, 0) + weighed(halves >> 8, 1);
  }
};

class WeighBytesInPlace : public Pass {
  using IRMutator::visit;

  // Not defined for any other sum.
  Expr total_of(const Expr& sum) {
    WeightedBytes bytes;
    if (sum.type().element_of() != UInt(32) || sum.as<Add>() == nullptr || !bytes.take(sum))
      return {};
    has_matched = true;
    return bytes.total();
  }

  Expr visit(const Add* sum) override {
    const Expr total = total_of(sum);
    return total.defined() ? cast(sum->type, total) : IRMutator::visit(sum);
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
