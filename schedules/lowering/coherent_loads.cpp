#include "schedules/lowering/coherent_loads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class AddToEachThread : public Pass {
 public:
  explicit AddToEachThread(Stmt addition) : addition_(std::move(addition)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (loop->for_type != ForType::GPUThread) return IRMutator::visit(loop);
    has_matched = true;
    return For::make(loop->name, loop->min, loop->extent, loop->for_type, loop->partition_policy,
                     loop->device_api, Block::make(loop->body, addition_));
  }

  Stmt addition_;
};

}  // namespace

void treat_as_written(const Lowering& lowering, const ImageParam& input, const Expr& never) {
  const Stmt store =
      Store::make(input.name(), make_zero(input.type()), 0, input.parameter(), const_true(), {});
  lowering.add<AddToEachThread>(__func__, IfThenElse::make(never, store));
}

}  // namespace sylvite::gen
