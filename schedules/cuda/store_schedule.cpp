#include "schedules/cuda/store_schedule.h"

#include "schedules/cuda/machine.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/coherent_loads.h"

namespace sylvite::gen {

using namespace Halide;

std::vector<StoreRoute> StoreSchedule::routes(const Store& store, const Expr& aligned) const {
  const Image& image = store.image;
  const StoreRoute by_elements{Internal::const_true(), 0, 1, kWarp * warps_, 4 * steps_, 1};
  if (has_source<Gather>(image)) return {by_elements};
  int bytes = image.type().bytes();
  for (const ImageParam& stream : streams_of({image, store.mask}))
    bytes = std::max(bytes, stream.type().bytes());
  const bool is_masked = store.mask.defined();
  return {{is_masked ? aligned && image.extent().channels == 1 : aligned, is_masked ? 1 : 0,
           kLoadBytes / bytes, kWarp * warps_, steps_, 1},
          by_elements};
}

Func StoreSchedule::realize(const Store& store, const Expr& aligned,
                            const Lowering& lowering) const {
  const std::vector<StoreRoute> all = routes(store, aligned);
  StoreStages s = stream_to_memory(store, all);
  for (size_t i = 0; i < all.size(); ++i) {
    StoreStages::Update& update = s.updates[i];
    Stage stage =
        s.output.update(static_cast<int>(i)).allow_race_conditions().never_partition_all();
    stage.reorder(update.lane, update.step, update.item, update.thread)
        .gpu_blocks(update.task)
        .gpu_threads(update.thread);
    if (all[i].lanes > 1) stage.vectorize(update.lane);
    for (Func& coefficients : update.coefficients)
      coefficients.compute_at(s.output, update.thread).store_in(MemoryType::Register);
  }
  if (all.front().lanes > 1) {
    std::set<std::string> buffers = {s.output.name()};
    for (const ImageParam& stream : streams_of({store.image, store.mask}))
      buffers.insert(stream.name());
    declare_vectors_aligned(lowering, buffers);
  }
  for (const ImageParam& input : streams_of(store.in_place))
    treat_as_written(lowering, input, store.image.extent().row_length < 0);
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
