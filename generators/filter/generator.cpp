// The direct form of a convolution, which only CPUs have: a GPU's shared tile is no detour.
#include <Halide.h>

#include "filter_schedule.h"
#include "generators/convolve/arguments.h"

namespace sylvite::gen {
namespace {

class FilterGenerator : public ConvolveGeneratorBase<FilterGenerator> {
 public:
  GeneratorParam<int> high{"high", 3, 1, 9};  // The taps' height, unless they are baked in.
  enum class Pixel { any = 0, c3 = 3, c4 = 4 };
  GeneratorParam<Pixel> pixel{
      "pixel", Pixel::any, {{"any", Pixel::any}, {"c3", Pixel::c3}, {"c4", Pixel::c4}}};
  FilterSchedule schedule_for_device;

  void configure() { set_types(false); }
  void generate() {
    ConvolveArguments in = arguments();
    if (baked_taps.value().empty()) in.source.taps_height = high.value();
    if (pixel.value() != Pixel::any) in.source.channels = static_cast<int>(pixel.value());
    build_with(schedule_for_device, convolve_direct, in);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::FilterGenerator, filter)
