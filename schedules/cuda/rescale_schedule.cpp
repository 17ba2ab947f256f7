#include "schedules/cuda/rescale_schedule.h"

#include "schedules/cuda/aligned_loads.h"
#include "schedules/cuda/coherent_loads.h"

namespace sylvite::gen {

using namespace Halide;

std::vector<RescalePath> RescaleSchedule::paths(const RescaleProblem& problem) const {
  const RescaleArguments& in = problem.arguments;
  const int lanes = kLoadBytes / std::max(in.mapping.source.bytes(), in.mapping.result.bytes());
  const Expr wide = in.mask.defined() ? problem.aligned && in.channels == 1 : problem.aligned;
  return {{wide, 1, lanes, 32 * warps_, steps_, 1},
          {Internal::const_true(), 0, 1, 32 * warps_, 4 * steps_, 1}};
}

void RescaleSchedule::apply(const Pipeline& pipeline, RescaleStages& s,
                            const std::vector<RescalePath>& paths,
                            const RescaleProblem& problem) const {
  for (size_t i = 0; i < paths.size(); ++i) {
    RescaleStages::Update& update = s.updates[i];
    Stage store =
        s.output.update(static_cast<int>(i)).allow_race_conditions().never_partition_all();
    store.reorder(update.lane, update.step, update.item, update.thread)
        .gpu_blocks(update.task)
        .gpu_threads(update.thread);
    if (paths[i].lanes > 1) store.vectorize(update.lane);
    update.coefficients.compute_at(s.output, update.thread).store_in(MemoryType::Register);
  }
  declare_vectors_aligned(pipeline, {problem.src.name(), problem.mask.name(), s.output.name()});
  const RescaleArguments& in = problem.arguments;
  const bool may_be_in_place = in.mapping.source.bytes() == in.mapping.result.bytes();
  if (may_be_in_place) treat_as_written(pipeline, problem.src, in.channels < 0);
}

}  // namespace sylvite::gen
