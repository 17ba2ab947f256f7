#include "schedules/lowering/products.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class KeepProductsApart : public Pass {
 public:
  explicit KeepProductsApart(Expr zero) : zero_(std::move(zero)) {}

 private:
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    Expr product = IRMutator::visit(call);
    if (!call->is_intrinsic(Call::strict_mul)) return product;
    has_matched = true;
    return reinterpret(call->type, bits_of(product) ^ cast(Int(call->type.bits()), zero_));
  }

  Expr zero_;
};

}  // namespace

void keep_products_apart(const Lowering& lowering, const Expr& zero) {
  lowering.add<KeepProductsApart>(__func__, zero);
}

}  // namespace sylvite::gen
