#include "generators/ops/normalize.h"

#include "axes/to.h"
#include "fused_schedule.h"
#include "inputs/rescale.h"
#include "shells/shell.h"
#include "store_schedule.h"

namespace sylvite::gen {
namespace {

using detail::To;

template <class Derived>
class RescalingShell : public Shell<Derived, RescaleInputs> {
 public:
  Choice<To> to{"to"};

 protected:
  Type result() const {
    return to == To::same ? this->type.value() : to == To::u8 ? Halide::UInt(8) : Halide::Float(32);
  }

  Store rescaled(const Image& mask) const {
    const RescaleInputs& at = this->in;
    return normalize(this->image_in(at.src, at.channels), mask,
                     {this->type,
                      result(),
                      {dense_element(at.statistics, 0), dense_element(at.statistics, 1)},
                      at.by_range,
                      at.alpha,
                      at.beta});
  }
};

class NormalizeShell : public RescalingShell<NormalizeShell> {
 public:
  FusedSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  void configure() {
    in.src.set_type(type);
    in.dst.set_type(UInt(8));  // The nest stores the type that the op gives.
  }

  Func define(const Lowering& lowering) {
    const Image image = rescaled({}).image;
    Func output = stand_in_output();
    Fusion fusion{{{image, output.name()}}};
    fusion.width = image.extent().row_length;
    fusion.height = image.extent().height;
    fusion.may_be_in_place = result().bits() == type.value().bits();
    Code code;
    schedule_for_device.write(code, fusion, lowering.target());
    schedule_for_device.finish(code, {fusion}, {"src", "statistics", output.name()}, lowering);
    return output;
  }
};

// A fused pass cannot spread a mask over a number of channels that is not a constant.
class MaskedNormalizeShell : public RescalingShell<MaskedNormalizeShell> {
 public:
  Parameter<bool> masked{"masked", true};  // Only names the kernels.
  StoreSchedule schedule_for_device;

  void configure() {
    in.src.set_type(type);
    in.dst.set_type(result());
  }

  Func define(const Lowering& lowering) {
    in.statistics.dim(0).set_min(0).dim(1).set_min(0);
    return schedule_for_device.realize(rescaled(image_in(in.mask)), in.aligned, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::NormalizeShell, normalize)
HALIDE_REGISTER_GENERATOR(sylvite::gen::MaskedNormalizeShell, masked_normalize)
