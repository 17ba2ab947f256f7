// For CPUs alone: a GPU's shared tile is no detour.
#include "direct_convolve_schedule.h"
#include "paths/pixel.h"
#include "shells/convolve_shell.h"

namespace sylvite::gen {
namespace {

using detail::Pixel;

class DirectConvolveShell : public ConvolveShell<DirectConvolveShell> {
 public:
  Parameter<int> high{"high", 3, 1, 9};  // The taps' height, unless they are baked in.
  Parameter<int> wide{"wide", 0, 0, 9};  // Their width, or 0 for any.
  Choice<Pixel> pixel{"pixel"};
  DirectConvolveSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  void configure() { set_types(false); }

  Func define(const Lowering& lowering) {
    ConvolveArguments all =
        arguments(is_baked() ? baked_channels.value() : channels_of(pixel.value()));
    all.filter.window.height = high.value();
    if (wide > 0) all.filter.window.width = wide.value();
    all.filter.tap = [table = Array{"taps", in.taps.type()}](const Expr& column, const Expr& row) {
      return table.load(column * detail::kTapsStride + row + 1);
    };
    all.pairs_bytes = all.sum_type().bits() == 16 && arithmetic().adds_byte_pairs;
    if (is_baked()) bake_into_code(baked(), all);
    return schedule_for_device.realize(all, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::DirectConvolveShell, direct_convolve)
