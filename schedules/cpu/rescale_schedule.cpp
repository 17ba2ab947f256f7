#include "schedules/cpu/rescale_schedule.h"

#include "schedules/cpu/prefetch.h"
#include "schedules/cpu/x86_widths.h"

namespace sylvite::gen {

using namespace Halide;

std::vector<RescalePath> RescaleSchedule::paths(const RescaleProblem& problem) const {
  const RescaleArguments& in = problem.arguments;
  const int task_elements = task_kiloelements_ * 1024;
  const auto path = [&](const Expr& applies, int channels, int lanes) {
    return RescalePath{applies, channels, lanes, 1, task_elements / lanes, 0, task_elements};
  };
  const Type narrower = UInt(std::min(in.mapping.source.bits(), in.mapping.result.bits()));
  const int lanes = problem.target.natural_vector_size(narrower);
  if (!in.mask.defined()) return {path(Internal::const_true(), 0, lanes * vectors_)};
  // The mask is spread over 16 bytes, within which a shuffle is cheap.
  return {path(in.channels == 1, 1, lanes), path(in.channels == 3, 3, 12),
          path(in.channels == 4, 4, 16), path(Internal::const_true(), 0, 1)};
}

void RescaleSchedule::apply(const Pipeline& pipeline, RescaleStages& s,
                            const std::vector<RescalePath>& paths,
                            const RescaleProblem& problem) const {
  for (size_t i = 0; i < paths.size(); ++i) {
    RescaleStages::Update& update = s.updates[i];
    Stage store =
        s.output.update(static_cast<int>(i)).allow_race_conditions().never_partition_all();
    store.parallel(update.task);
    if (paths[i].lanes > 1) store.vectorize(update.lane);
    update.coefficients.compute_at(s.output, update.task);
  }
  pack_whole_vectors(pipeline, problem.target);
  if (!problem.arguments.mask.defined() && s.output.type() == problem.src.type())
    map_within_words(pipeline, problem.target);
  const RVar& step = s.updates[0].step;
  const int ahead = prefetch_elements_;
  prefetch_ahead(pipeline, step, {problem.src}, ahead * problem.src.type().bytes());
  prefetch_stores(pipeline, step, s.output, ahead * s.output.type().bytes());
  omit_prefetches_on_amd(pipeline, step, problem.target);
}

}  // namespace sylvite::gen
