#include "shells/convolve_shell.h"
#include "tiled_convolve.h"

namespace sylvite::gen {
namespace {

class TiledConvolveShell : public ConvolveShell<TiledConvolveShell> {
 public:
  Parameter<bool> tiled{"tiled", false};  // Whether it is the fast path of that name, in `form`.
  StencilSchedule schedule_for_device;

  void configure() { set_types(form == Form::bytes); }

  Func define(const Lowering& lowering) {
    ConvolveArguments all = arguments(baked_channels);
    const bool takes_fast_path = is_baked() ? bake(baked(), kIsCuda, all) : tiled.value();
    if (takes_fast_path) return realize_tiled_convolve(all, schedule_for_device, lowering);
    return schedule_for_device.realize(convolve(all.src, all.filter), lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::TiledConvolveShell, convolve)
