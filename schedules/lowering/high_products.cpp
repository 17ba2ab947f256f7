#include "schedules/lowering/high_products.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class TakeHighProducts : public Pass {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    const int pairs = call->type.lanes() / 2;
    if (!call->is_intrinsic(Call::mul_shift_right) || call->type.element_of() != UInt(32) ||
        call->type.lanes() % 2 != 0 || !is_const(call->args[2], 32) ||
        call->args[1].as<Broadcast>() == nullptr)
      return IRMutator::visit(call);
    has_matched = true;
    const Type wide = UInt(64, pairs);
    const Expr factor =
        Broadcast::make(cast(UInt(64), call->args[1].as<Broadcast>()->value), pairs);
    const Expr both = Variable::make(wide, unique_name('t')), low = make_const(wide, UINT32_MAX);
    const Expr highs = ((both & low) * factor >> 32) | ((both >> 32) * factor & ~low);
    return Let::make(both.as<Variable>()->name, reinterpret(wide, mutate(call->args[0])),
                     reinterpret(call->type, highs));
  }
};

}  // namespace

void take_high_products_in_place(const Lowering& lowering) {
  if (lowering.target().arch == Target::X86) lowering.add<TakeHighProducts>(__func__);
}

}  // namespace sylvite::gen
