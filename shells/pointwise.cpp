#include "generators/ops/pointwise.h"

#include "inputs/binary.h"
#include "shells/shell.h"
#include "store_schedule.h"

namespace sylvite::gen {
namespace {

class BinaryShell : public Shell<BinaryShell, BinaryInputs> {
 public:
  Parameter<std::string> op{"op", ""};
  Parameter<bool> number{"number", false};
  StoreSchedule schedule_for_device;

  void configure() {
    in.a.set_type(type);
    in.b.set_type(type);
    in.dst.set_type(type);
  }

  Func define(const Lowering& lowering) {
    const Image a = image_in(in.a, in.channels);
    const Image b = number ? exact_operand({in.numbers.begin(), in.numbers.end()}, a)
                           : image_in(in.b, in.channels);
    return schedule_for_device.realize({kBinaryOps.at(op)(a, b), {}, {a, b}}, in.aligned, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::BinaryShell, binary)
