// The direct form of a convolution, which only CPUs have: a GPU's shared tile is no detour.
#include <Halide.h>

#include "filter_schedule.h"
#include "generators/convolve/arguments.h"

namespace sylvite::gen {
namespace {

class FilterGenerator : public ConvolveGeneratorBase<FilterGenerator> {
 public:
  GeneratorParam<int> high{"high", 3, 1, 9};  // The taps' height, unless they are baked in.
  FilterSchedule schedule_for_device;

  void configure() { set_types(false); }
  void generate() {
    ConvolveArguments in = arguments();
    if (baked_taps.value().empty()) in.source.taps_height = high.value();
    build_with(schedule_for_device, convolve_direct, in);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::FilterGenerator, filter)
