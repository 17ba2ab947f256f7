#include "schedules/cpu/stack.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// On a CPU, a "register" allocation is a plain stack one, with no limit on its size.
class KeepOnStack : public IRMutator {
  using IRMutator::visit;
  Stmt visit(const Allocate* stage) override {
    if (stage->memory_type != MemoryType::Stack || stage->constant_allocation_size() == 0) {
      return IRMutator::visit(stage);
    }
    return Allocate::make(stage->name, stage->type, MemoryType::Register, stage->extents,
                          stage->condition, mutate(stage->body), {}, {}, stage->padding);
  }
};

}  // namespace

void keep_large_stages_on_stack(Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new KeepOnStack);
}

}  // namespace sylvite::gen
