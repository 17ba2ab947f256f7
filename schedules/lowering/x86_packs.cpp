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
  const auto parts = static_cast<int>(wide.size());
  std::vector<int> order(4 * wide.size());
  for (int i = 0; i < 4 * parts; ++i) order[i] = i % 4 * parts + i / 4;
  const Expr pieces = Reinterpret::make(UInt(128 / parts, 4 * parts), packed);
  return Reinterpret::make(packed.type(), Shuffle::make({pieces}, order));
}

class NarrowByPacks : public Pass {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    const Type to = call->type;
    if (!call->is_intrinsic(Call::saturating_cast) || to.is_float() ||
        to.bytes() * to.lanes() % 64 != 0)
      return IRMutator::visit(call);
    const Type from = call->args[0].type();
    if (!from.is_int() || from.bits() > 32 || from.bits() <= to.bits())
      return IRMutator::visit(call);
    has_matched = true;
    const std::string name = unique_name("wide");
    const int lanes = 64 / from.bytes();
    std::vector<Expr> wide, results;
    for (int first = 0; first < from.lanes(); first += lanes) {
      wide.push_back(Shuffle::make_slice(Variable::make(from, name), first, 1, lanes));
      if (static_cast<int>(wide.size()) * to.bits() == from.bits())
        results.push_back(narrowed(to.element_of(), std::exchange(wide, {})));
    }
    return Let::make(name, mutate(call->args[0]), Shuffle::make_concat(results));
  }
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
  if (lowering.target().has_feature(Target::AVX512_Skylake)) lowering.add<NarrowByPacks>(__func__);
}

}  // namespace sylvite::gen
