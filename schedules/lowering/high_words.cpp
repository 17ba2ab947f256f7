#include "schedules/lowering/high_words.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class ShuffleHighWords : public Pass {
  using IRMutator::visit;

  Expr visit(const Cast* narrowing) override {
    const Call* shift = Call::as_intrinsic(narrowing->value, {Call::shift_right});
    const int lanes = narrowing->type.lanes();
    if (shift == nullptr || lanes == 1 || narrowing->type.element_of() != UInt(32) ||
        shift->type.element_of() != UInt(64) || !is_const(shift->args[1], 32))
      return IRMutator::visit(narrowing);
    has_matched = true;
    return Shuffle::make_slice(reinterpret(UInt(32, 2 * lanes), mutate(shift->args[0])), 1, 2,
                               lanes);
  }
};

}  // namespace

void shuffle_high_words(const Lowering& lowering) {
  lowering.add<ShuffleHighWords>(__func__);
}

}  // namespace sylvite::gen
