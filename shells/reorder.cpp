#include "generators/ops/reorder.h"

#include "inputs/reorder.h"
#include "reorder_schedule.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class ReorderShell : public Shell<ReorderShell, ReorderInputs> {
 public:
  Parameter<bool> to_blocks{"to_blocks", true};
  Parameter<bool> channels_last{"channels_last", false};  // Of the side that is not in blocks.
  ReorderSchedule schedule_for_device;

  void configure() {
    in.src.set_type(type);
    in.dst.set_type(type);
  }

  Func define(const Lowering&) {
    TensorOrder from = channels_last ? TensorOrder::channels_last : TensorOrder::channels_first;
    TensorOrder to = TensorOrder::nc4hw4;
    if (!to_blocks) std::swap(from, to);
    const Tensor src =
        loaded_in(from, image_in(in.src), {in.width, in.channels, in.rows, in.samples, {}});
    return schedule_for_device.realize(
        to_blocks ? reorder_to_blocks(src) : reorder_from_blocks(src), from, to);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ReorderShell, reorder)
