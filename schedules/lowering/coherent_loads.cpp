#include "schedules/lowering/coherent_loads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class RenameLoads : public Pass {
 public:
  RenameLoads(std::string from, std::string to) : from_(std::move(from)), to_(std::move(to)) {}

 private:
  using IRMutator::visit;

  Expr visit(const Load* load) override {
    if (load->name != from_) return IRMutator::visit(load);
    has_matched = true;
    return Load::make(load->type, to_, mutate(load->index), {}, {}, mutate(load->predicate), {});
  }

  std::string from_, to_;
};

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

void load_through_output(const Lowering& lowering, const std::string& input,
                         const std::string& output) {
  lowering.add<RenameLoads>(__func__, input, output);
}

void treat_as_written(const Lowering& lowering, const ImageParam& input, const Expr& never) {
  const Stmt store =
      Store::make(input.name(), make_zero(input.type()), 0, input.parameter(), const_true(), {});
  lowering.add<AddToEachThread>(__func__, IfThenElse::make(never, store));
}

}  // namespace sylvite::gen
