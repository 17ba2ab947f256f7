#include "schedules/lowering/products.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class KeepProductsApart : public GpuPass {
  using GpuPass::visit;

  Expr visit(const Call* call) override {
    if (!is_on_gpu() || !call->is_intrinsic(Call::strict_mul)) return IRMutator::visit(call);
    has_matched = true;
    return Call::make(call->type,
                      call->type.bits() == 64 ? "llvm.nvvm.mul.rn.d" : "llvm.nvvm.mul.rn.f",
                      mutate(call->args), Call::PureExtern);
  }
};

class KeepWordMultiplies : public Pass {
 public:
  explicit KeepWordMultiplies(Expr zero) : zero_(std::move(zero)) {}

 private:
  using IRMutator::visit;

  static bool is_words(Type type) {
    return type.is_vector() && !type.is_float() && type.bits() == 16;
  }

  Expr hidden(const Expr& factor) {
    const Type type = factor.type();
    if (!is_const(factor) || is_const_power_of_two_integer(factor)) return mutate(factor);
    has_matched = true;
    return factor ^ Broadcast::make(cast(type.element_of(), zero_), type.lanes());
  }

  Expr visit(const Mul* product) override {
    return is_words(product->type) ? mutate(product->a) * hidden(product->b)
                                   : IRMutator::visit(product);
  }

  Expr visit(const Call* call) override {
    if (!is_words(call->type) || !call->is_intrinsic({Call::widening_mul, Call::widen_right_mul}))
      return IRMutator::visit(call);
    return Call::make(call->type, call->name, {hidden(call->args[0]), hidden(call->args[1])},
                      call->call_type);
  }

  Expr zero_;
};

}  // namespace

void keep_word_multiplies(const Lowering& lowering, const Expr& zero) {
  if (lowering.target().arch == Target::X86) lowering.add<KeepWordMultiplies>(__func__, zero);
}

void keep_products_apart(const Lowering& lowering) {
  lowering.add<KeepProductsApart>(__func__);
}

}  // namespace sylvite::gen
