#include "generators/ops/normalize.h"

#include "axes/to.h"
#include "inputs/rescale.h"
#include "shells/shell.h"
#include "store_schedule.h"

namespace sylvite::gen {
namespace {

using detail::To;

class NormalizeShell : public Shell<NormalizeShell, RescaleInputs> {
 public:
  Choice<To> to{"to"};
  Parameter<bool> masked{"masked", false};
  StoreSchedule schedule_for_device;

  void configure() {
    in.src.set_type(type);
    in.dst.set_type(to == To::same ? type.value() : to == To::u8 ? UInt(8) : Float(32));
  }

  Func define(const Lowering& lowering) {
    in.statistics.dim(0).set_min(0);
    const Store store =
        normalize(image_in(in.src, in.channels), masked ? image_in(in.mask) : Image(),
                  {type,
                   in.dst.type(),
                   {in.statistics(0), in.statistics(1)},
                   in.by_range,
                   in.alpha,
                   in.beta});
    return schedule_for_device.realize(store, in.aligned, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::NormalizeShell, normalize)
