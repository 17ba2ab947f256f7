#include "generators/ops/reorder.h"

#include "inputs/reorder.h"
#include "paths/pixel.h"
#include "reorder_schedule.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class ReorderShell : public Shell<ReorderShell, ReorderInputs> {
 public:
  Parameter<bool> has_blocks{"has_blocks", true};
  Parameter<bool> to_blocks{"to_blocks", true};
  Parameter<bool> channels_last{"channels_last",
                                false};  // Of the side not in blocks, or else of the source.
  Choice<detail::Pixel> pixel{"pixel"};
  ReorderSchedule schedule_for_device;

  void configure() {
    in.src.set_type(type);
    in.dst.set_type(type);
  }

  Func define(const Lowering&) {
    TensorOrder from = channels_last ? TensorOrder::channels_last : TensorOrder::channels_first;
    TensorOrder to = TensorOrder::nc4hw4;
    if (!has_blocks) to = channels_last ? TensorOrder::channels_first : TensorOrder::channels_last;
    if (!to_blocks) std::swap(from, to);
    const int fixed = channels_of(pixel.value());
    const Tensor src =
        loaded_in(from, image_in(in.src),
                  {in.width, fixed > 0 ? Expr(fixed) : Expr(in.channels), in.rows, in.samples, {}});
    return schedule_for_device.realize(
        to == TensorOrder::nc4hw4 ? reorder_to_blocks(src) : reorder(src), from, to);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ReorderShell, reorder)
