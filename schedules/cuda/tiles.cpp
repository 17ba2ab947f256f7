#include "schedules/cuda/tiles.h"

namespace sylvite::gen {

using namespace Halide;

// A thread keeps its column while it walks down, so it works out that column's source once.
void share_in_block(Func& func, const LoopLevel& block, const Expr& width, const Expr& height,
                    const TileBlocking& blocking) {
  const std::vector<Var> vars = func.args();
  const Var pass("pass"), step("step"), thread("thread");
  std::vector<VarOrRVar> order = {step, pass};
  for (size_t i = 2; i < vars.size(); ++i) {
    func.bound_storage(vars[i], 1);
    order.emplace_back(vars[i]);
  }
  order.insert(order.end(), {vars[0], vars[1]});
  func.compute_at(block)
      .store_in(MemoryType::GPUShared)
      .bound_storage(vars[0], width)
      .bound_storage(vars[1], height)
      .split(vars[0], pass, vars[0], blocking.width, TailStrategy::GuardWithIf)
      .split(vars[1], step, vars[1], blocking.height / blocking.group_rows,
             TailStrategy::GuardWithIf)
      .reorder(order)
      .fuse(vars[0], vars[1], thread)
      .gpu_threads(thread)
      .never_partition_all();
}

}  // namespace sylvite::gen
