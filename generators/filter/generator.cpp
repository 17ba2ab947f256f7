// The direct form of a convolution, which only CPUs have: a GPU's shared tile is no detour.
#include <Halide.h>

#include "filter_schedule.h"
#include "generators/convolve/arguments.h"

namespace sylvite::gen {
namespace {

class FilterGenerator : public ConvolveGeneratorBase<FilterGenerator> {
 public:
  GeneratorParam<int> high{"high", 3, 1, 9};  // The taps' height, unless they are baked in.
  GeneratorParam<int> wide{"wide", 0, 0, 9};  // Their width, or 0 for any.
  // Under c1, the taps along must also be PreparedTaps::may_pair_bytes.
  enum class Pixel { any = 0, c1 = 1, c3 = 3, c4 = 4 };
  GeneratorParam<Pixel> pixel{
      "pixel",
      Pixel::any,
      {{"any", Pixel::any}, {"c1", Pixel::c1}, {"c3", Pixel::c3}, {"c4", Pixel::c4}}};
  FilterSchedule schedule_for_device;

  void configure() { set_types(false); }
  void generate() {
    ConvolveArguments in = arguments();
    if (baked_taps.value().empty()) in.source.taps_height = high.value();
    if (wide > 0) in.source.taps_width = wide.value();
    if (pixel.value() != Pixel::any) in.source.channels = static_cast<int>(pixel.value());
    if (pixel.value() == Pixel::c1) in.pairs_bytes = get_target().has_feature(Halide::Target::AVX2);
    build_with(schedule_for_device, convolve_direct, in);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::FilterGenerator, filter)
