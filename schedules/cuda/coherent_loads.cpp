#include "schedules/cuda/coherent_loads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class RenameLoads : public IRMutator {
 public:
  RenameLoads(std::string from, std::string to) : from_(std::move(from)), to_(std::move(to)) {}

 private:
  using IRMutator::visit;

  Expr visit(const Load* load) override {
    if (load->name != from_) return IRMutator::visit(load);
    return Load::make(load->type, to_, mutate(load->index), {}, {}, mutate(load->predicate), {});
  }

  std::string from_, to_;
};

class AddToEachThread : public IRMutator {
 public:
  explicit AddToEachThread(Stmt addition) : addition_(std::move(addition)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (loop->for_type != ForType::GPUThread) return IRMutator::visit(loop);
    return For::make(loop->name, loop->min, loop->extent, loop->for_type, loop->partition_policy,
                     loop->device_api, Block::make(loop->body, addition_));
  }

  Stmt addition_;
};

}  // namespace

void load_through_output(Pipeline pipeline, const std::string& input, const std::string& output) {
  pipeline.add_custom_lowering_pass(new RenameLoads(input, output));
}

void treat_as_written(Pipeline pipeline, const ImageParam& input, const Expr& never) {
  const Stmt store =
      Store::make(input.name(), make_zero(input.type()), 0, input.parameter(), const_true(), {});
  pipeline.add_custom_lowering_pass(new AddToEachThread(IfThenElse::make(never, store)));
}

}  // namespace sylvite::gen
