#include "schedules/lowering/deferred_values.h"

#include "generators/pipeline/deferred.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class Expand : public Pass {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    const Expr plain = IRMutator::visit(call);
    const Expr formula = formula_of(call, plain.as<Call>()->args);
    has_matched = has_matched || formula.defined();
    return formula.defined() ? formula : plain;
  }
};

}  // namespace

void expand_deferred_values(const Lowering& lowering) {
  lowering.add<Expand>(__func__);
}

}  // namespace sylvite::gen
