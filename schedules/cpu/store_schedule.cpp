#include "schedules/cpu/store_schedule.h"

#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/thirds.h"
#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {

using namespace Halide;

std::vector<StoreRoute> StoreSchedule::routes(const Store& store, const Target& target) const {
  const Image& image = store.image;
  const int task_elements = task_kiloelements_ * 1024;
  const Expr always = Internal::const_true();
  const auto route = [&](const Expr& applies, int channels, int lanes) {
    return StoreRoute{applies, channels, lanes, 1, task_elements / lanes, 0, task_elements};
  };
  int bits = image.type().bits();
  for (const Image& source : sources_of(image)) bits = std::min(bits, source.type().bits());
  const int lanes = target.natural_vector_size(UInt(bits));
  if (store.mask.defined()) {
    // A few bytes of the mask are spread at a time, which takes one cheap shuffle.
    const Expr& channels = image.extent().channels;
    return {route(channels == 1, 1, lanes), route(channels == 3, 3, 24),
            route(channels == 4, 4, 16), route(always, 2, 16)};
  }
  // A gather's indexes fill the registers.
  if (has_source<Gather>(image)) return {route(always, 0, target.natural_vector_size(Int(32)))};
  return {route(always, 0, lanes * vectors_.value())};
}

Func StoreSchedule::realize(const Store& store, const Expr&, const Lowering& lowering) const {
  const std::vector<StoreRoute> all = routes(store, lowering.target());
  StoreStages s = stream_to_memory(store, all);
  for (size_t i = 0; i < all.size(); ++i) {
    StoreStages::Update& update = s.updates[i];
    Stage stage =
        s.output.update(static_cast<int>(i)).allow_race_conditions().never_partition_all();
    stage.parallel(update.task);
    if (all[i].lanes > 1) stage.vectorize(update.lane);
    for (Func& coefficients : update.coefficients) coefficients.compute_at(s.output, update.task);
  }
  if (store.mask.defined()) split_in_thirds(lowering);
  pack_whole_vectors(lowering.where_it_applies());
  if (!store.mask.defined()) map_within_words(lowering.where_it_applies());
  const RVar& step = s.updates[0].step;
  const int ahead = prefetch_elements_;
  for (const ImageParam& stream : streams_of({store.image}))
    prefetch_ahead(lowering, step, {stream}, ahead * stream.type().bytes());
  prefetch_stores(lowering, step, s.output, ahead * s.output.type().bytes());
  if (ahead > 0) omit_prefetches_on_amd(lowering, step);
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
