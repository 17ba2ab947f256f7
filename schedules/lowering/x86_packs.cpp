#include "schedules/lowering/x86_packs.h"

#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// `wide` is the two or four registers that make one of `element`.
Expr narrowed(Type element, const std::vector<Expr>& wide) {
  const auto pair = [&](int i) { return packed_in_lanes(Int(16), wide[i], wide[i + 1]); };
  const Expr packed = wide.size() == 2 ? packed_in_lanes(element, wide[0], wide[1])
                                       : packed_in_lanes(element, pair(0), pair(2));
  const int parts = static_cast<int>(wide.size()),
            lanes = wide[0].type().bits() * wide[0].type().lanes() / 128;
  std::vector<int> order(lanes * wide.size());
  for (int i = 0; i < lanes * parts; ++i) order[i] = i % lanes * parts + i / lanes;
  const Expr pieces = Reinterpret::make(UInt(128 / parts, lanes * parts), packed);
  return Reinterpret::make(packed.type(), Shuffle::make({pieces}, order));
}

// Two registers of i16, as bytes of each in turn. No shuffle crosses 16 bytes.
Expr narrowed_in_turn(Type element, const std::vector<Expr>& wide) {
  const Expr packed = packed_in_lanes(element, wide[0], wide[1]);
  std::vector<int> order(packed.type().lanes());
  for (int i = 0; i < packed.type().lanes(); ++i) order[i] = i / 16 * 16 + i % 2 * 8 + i % 16 / 2;
  return Shuffle::make({packed}, order);
}

// What is saturated, if a pack can do that.
Expr packed_operand(const Expr& value) {
  const Call* call = Call::as_intrinsic(value, {Call::saturating_cast});
  if (call == nullptr || value.type().is_float()) return {};
  const Type from = call->args[0].type();
  return from.is_int() && from.bits() <= 32 && from.bits() > value.type().bits() ? call->args[0]
                                                                                 : Expr();
}

class NarrowByPacks : public Pass {
 public:
  explicit NarrowByPacks(int vector_bytes) : vector_bytes_(vector_bytes) {}

 private:
  using IRMutator::visit;

  bool fills_registers(Type type) const { return type.bytes() * type.lanes() % vector_bytes_ == 0; }

  Expr visit(const Call* call) override {
    const Type to = call->type;
    const Expr operand = packed_operand(call);
    if (!operand.defined() || !fills_registers(to)) return IRMutator::visit(call);
    has_matched = true;
    const Type from = operand.type();
    const std::string name = unique_name("wide");
    const int lanes = vector_bytes_ / from.bytes();
    std::vector<Expr> wide, results;
    for (int first = 0; first < from.lanes(); first += lanes) {
      wide.push_back(Shuffle::make_slice(Variable::make(from, name), first, 1, lanes));
      if (static_cast<int>(wide.size()) * to.bits() == from.bits())
        results.push_back(narrowed(to.element_of(), std::exchange(wide, {})));
    }
    return Let::make(name, mutate(operand), Shuffle::make_concat(results));
  }

  Expr visit(const Shuffle* shuffle) override {
    std::vector<Expr> wide;
    for (const Expr& vector : shuffle->vectors) {
      const Expr operand = packed_operand(vector);
      if (operand.defined() && operand.type() == Int(16, vector_bytes_ / 2))
        wide.push_back(operand);
    }
    if (!shuffle->is_interleave() || shuffle->vectors.size() != 2 || wide.size() != 2)
      return IRMutator::visit(shuffle);
    has_matched = true;
    return narrowed_in_turn(shuffle->type.element_of(), mutate(wide));
  }

  int vector_bytes_;
};

}  // namespace

Expr packed_in_lanes(Type element, const Expr& a, const Expr& b) {
  const int bits = a.type().bits() * a.type().lanes();
  const std::string pack =
      std::string(element.is_int() ? "packss" : "packus") + (element.bits() == 8 ? "wb" : "dw");
  return instruction(bits == 512   ? "x86.avx512." + pack + ".512"
                     : bits == 256 ? "x86.avx2." + pack
                                   : "x86.sse2." + pack + ".128",
                     element.with_lanes(bits / element.bits()), {a, b});
}

void narrow_by_packs(const Lowering& lowering) {
  const Target& target = lowering.target();
  if (target.has_feature(Target::AVX2))
    lowering.add<NarrowByPacks>(__func__, target.natural_vector_size(UInt(8)));
}

}  // namespace sylvite::gen
