#include "generators/ops/warp.h"

#include "fused_schedule.h"
#include "inputs/warp.h"
#include "paths/pixel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class WarpShell : public Shell<WarpShell, WarpInputs> {
 public:
  Choice<Interpolation> interpolation{"interpolation"};
  Choice<detail::Pixel> pixel{"pixel"};
  FusedSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  void configure() { in.src.set_type(element()); }

  Func define(const Lowering& lowering) {
    const Image src = image_in(in.src, channels_of(pixel.value()));
    Sampler how{interpolation, in.border, {}, in.is_signed};
    for (const Expr& bits : in.border_bits)
      how.border_value.push_back(reinterpret(element(), cast(UInt(element().bits()), bits)));
    Func output = stand_in_output();
    Fusion fusion{{{sample(src, coordinates(src), how), output.name()}}};
    fusion.width = in.width;
    fusion.height = in.height;
    Code code;
    schedule_for_device.write(code, fusion, lowering.target());
    schedule_for_device.finish(code, {fusion}, {"src", "map_x", "map_y", output.name()}, lowering);
    return output;
  }

 private:
  // nearest only moves bits.
  Type element() const {
    return interpolation == Interpolation::nearest ? UInt(type.value().bits()) : type.value();
  }

  // One kernel serves the matrices and the maps, which may be two channels of one image.
  Coordinates coordinates(const Image& src) const {
    Coordinates both =
        by_matrix(src, {in.width, in.height, 1, in.width}, {in.matrix.begin(), in.matrix.end()},
                  in.is_inverse, in.is_perspective, in.rounds_down);
    both.formula = [this, by_itself = both.formula](const Exprs& v) {
      Exprs place = by_itself(v);
      for (const int axis : {0, 1}) {
        const Expr value = row_of(axis == 0 ? "map_x" : "map_y", Float(32), v[1])
                               .load(min(v[0], in.width - 1) * in.map_step);
        place[axis] =
            branch(in.map_step != 0, by_map(value, interpolation, in.rounds_down), place[axis]);
      }
      return place;
    };
    both.keep_lines = in.map_step == 0;
    if (both.fixed) both.fixed->serves = both.fixed->serves && in.map_step == 0;
    if (both.estimate) both.estimate->serves = both.estimate->serves && in.map_step == 0;
    return both;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::WarpShell, warp)
