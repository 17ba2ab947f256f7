// Compiled once for each device, against that device's convolve_schedule.h.
#include <Halide.h>

#include "convolve_schedule.h"
#include "generators/convolve/arguments.h"

namespace sylvite::gen {
namespace {

class ConvolveGenerator : public ConvolveGeneratorBase<ConvolveGenerator> {
 public:
  ConvolveSchedule schedule_for_device;

  void configure() { set_types(form.value() == Form::bytes); }
  void generate() { build_with(schedule_for_device, convolve, arguments()); }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ConvolveGenerator, convolve)
