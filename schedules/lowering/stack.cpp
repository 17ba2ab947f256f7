#include "schedules/lowering/stack.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// On a CPU, a "register" allocation is a plain stack one, with no limit on its size.
class KeepOnStack : public Pass {
  using IRMutator::visit;
  Stmt visit(const Allocate* stage) override {
    if (stage->memory_type != MemoryType::Stack || stage->constant_allocation_size() == 0) {
      return IRMutator::visit(stage);
    }
    has_matched = true;
    return Allocate::make(stage->name, stage->type, MemoryType::Register, stage->extents,
                          stage->condition, mutate(stage->body), {}, {}, stage->padding);
  }
};

}  // namespace

void keep_large_stages_on_stack(const Lowering& lowering) {
  lowering.add<KeepOnStack>(__func__);
}

}  // namespace sylvite::gen
