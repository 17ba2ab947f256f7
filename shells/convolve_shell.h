// What the shells of `convolve` share.
#pragma once

#include "inputs/convolve.h"
#include "ops/convolve_taps.h"
#include "shells/baked_convolve.h"
#include "shells/shell.h"

namespace sylvite::gen {

template <class Derived>
class ConvolveShell : public Shell<Derived, ConvolveInputs> {
 public:
  Parameter<bool> to_s16{"to_s16", false};
  Choice<Form> form{"form"};
  // Constants that replace arguments, as BakedConvolve describes them. A count of 0 replaces none.
  Parameter<std::string> baked_taps{"baked_taps", ""};
  Parameter<int> baked_scale{"baked_scale", 1}, baked_channels{"baked_channels", 0};
  Parameter<int> baked_width{"baked_width", 0}, baked_height{"baked_height", 0};
  Parameter<bool> baked_nearest{"baked_nearest", false};

 protected:
  bool is_baked() const { return !baked_taps.value().empty(); }
  BakedConvolve baked() const { return {baked_taps, baked_scale, baked_nearest}; }

  void set_types(bool has_byte_taps) {
    const Type source = this->type;
    this->in.src.set_type(source);
    this->in.taps.set_type(source.is_float() ? source : Halide::Int(has_byte_taps ? 8 : 16));
    this->in.dst.set_type(to_s16 ? Halide::Int(16) : source);
  }

  // `fixed_channels` is 0 for any number.
  ConvolveArguments arguments(int fixed_channels) {
    ConvolveInputs& in = this->in;
    const auto constant_or = [](int constant, const Expr& given) {
      return constant > 0 ? Expr(constant) : given;
    };
    const Expr width = constant_or(baked_width, in.width);
    const Expr channels = constant_or(fixed_channels, in.channels);
    const Extent extent{width, constant_or(baked_height, in.src.dim(1).extent()), channels,
                        width * channels};
    const int column_taps =
        in.taps.type().bits() == 8 ? detail::kByteTapsStride : detail::kTapsStride;
    in.taps.dim(0).set_min(0).dim(1).set_min(0).set_stride(column_taps);
    const DivisionInputs& by = in.division;
    const Filter filter{{in.taps_width, in.taps_height, kMaxWindowSide},
                        taps_in(in.taps),
                        {in.constant_border,
                         in.replicate,
                         {in.border.begin(), in.border.end()},
                         in.repeats_edge,
                         in.wraps},
                        {by.scale, by.nearest, by.in_float, by.by_shift, by.inverse, by.grid,
                         by.multiplier, by.shift, by.is_unsigned},
                        in.dst.type()};
    return {loaded(in.src, extent, this->arithmetic()),
            filter,
            form,
            in.taps,
            in.across_start,
            in.start,
            in.total};
  }
};

}  // namespace sylvite::gen
