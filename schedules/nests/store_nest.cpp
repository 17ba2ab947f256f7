#include "schedules/nests/store_nest.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

// Where an element lies. `start` is that of its vector, from the start of its piece.
Place place_of(const StoreRoute& route, const Expr& channels, const Expr& first, const Expr& start,
               const StoreStages::Update& at, const Expr& y) {
  Place place(first + start + at.lane, y, channels);
  if (route.channels > 0) {
    place.x = deferred((first + start) / route.channels) + at.lane / route.channels;
    place.channel = at.lane % route.channels;
  }
  return place;
}

StoreStages::Update add_update(Func output, const Store& store, const StoreRoute& route,
                               const Expr& applies) {
  const Extent& in = store.image.extent();
  const int step_elements = route.lanes * route.threads;
  const int item_elements = step_elements * route.steps;
  const Expr pieces = deferred(divided_up(in.row_length, item_elements));
  const Expr items = deferred(u32(pieces) * u32(in.height));
  const Expr task_items =
      route.task_items > 0
          ? Expr(route.task_items)
          : deferred(divided_up(route.task_elements, min(in.row_length, item_elements)));
  const Expr tasks = deferred(select(applies, i32((items - 1) / u32(task_items) + 1), 0));
  RDom at({{0, route.lanes}, {0, route.steps}, {0, route.threads}, {0, task_items}, {0, tasks}},
          "route" + std::to_string(output.num_update_definitions()));
  StoreStages::Update update{{}, at[0], at[1], at[2], at[3], at[4]};
  const auto& [unused, lane, step, thread, item, task] = update;

  Expr y = u32(task) * u32(task_items) + u32(item);
  const Expr first = deferred(Divisor(pieces).take_from(y) * item_elements);
  const Expr room = deferred(in.row_length - first);
  const Expr start = step * step_elements + thread * route.lanes;
  at.where(item < deferred(i32(min(items - u32(task) * u32(task_items), u32(task_items)))));
  if (route.threads == 1) at.where(step < deferred(divided_up(room, step_elements)));
  at.where(likely(start + lane < room));

  const auto once = [&](const Pointwise& stage) {
    Func values = update.coefficients.emplace_back("coefficients");
    values() = Tuple(stage.coefficients);
    return stage.coefficients.size() == 1 ? std::vector<Expr>{values()}
                                          : Tuple(values()).as_vector();
  };
  const Place here = place_of(route, in.channels, first, start, update, i32(y));
  const std::vector<Expr> place = {unchecked(here.element), unchecked(here.y)};
  Expr value = value_at(store.image, here, {{}, once});
  if (store.mask.defined())
    value = select(value_at(store.mask, here.x, here.y) != 0, value, output(place));
  output(place) = value;
  return update;
}

}  // namespace

StoreStages stream_to_memory(const Store& store, const std::vector<StoreRoute>& routes) {
  StoreStages stages{{}, Func("output")};
  stages.output(Var("element"), Var("y")) = undef(store.image.type());
  Expr open = Internal::const_true();
  for (const StoreRoute& route : routes) {
    stages.updates.push_back(add_update(stages.output, store, route, open && route.applies));
    open = open && !route.applies;
  }
  return stages;
}

}  // namespace sylvite::gen
