#pragma once

#include <Halide.h>

#include "generators/branches.h"
#include "generators/convolve/baked.h"
#include "generators/convolve/convolve.h"
#include "generators/deferred.h"
#include "generators/wide_indexes.h"
#include "schedules/convolve_problem.h"

namespace sylvite::gen {

// The parameters and arguments that the tiled and the direct generator share.
template <class Derived>
class ConvolveGeneratorBase : public Halide::Generator<Derived> {
 public:
  template <class T>
  using Param = Halide::GeneratorParam<T>;
  template <class T>
  using In = Halide::GeneratorInput<T>;

  Param<Halide::Type> type{"type", Halide::UInt(8)};
  Param<bool> to_s16{"to_s16", false};
  Param<Form> form{"form",
                   Form::full,
                   {{"full", Form::full},
                    {"full16", Form::full16},
                    {"separable", Form::separable},
                    {"separable16", Form::separable16},
                    {"mixed", Form::mixed},
                    {"bytes", Form::bytes}}};
  // Constants that replace arguments, as BakedConvolve describes them.
  Param<std::string> baked_taps{"baked_taps", ""};
  Param<int> baked_scale{"baked_scale", 1}, baked_channels{"baked_channels", 0};
  Param<int> baked_width{"baked_width", 0}, baked_height{"baked_height", 0};
  Param<bool> baked_nearest{"baked_nearest", false};

  // In the order of runtime/ops/convolve_call.cpp.
  In<Halide::Buffer<void, 2>> src{"src"}, taps{"taps"};
  In<int> width{"width"}, channels{"channels", 1, 1, 4};
  In<int> taps_width{"taps_width", 1, 1, kMaxTaps}, taps_height{"taps_height", 1, 1, kMaxTaps};
  In<bool> constant{"constant_border"}, replicate{"replicate"};
  In<float[4]> border{"border"};
  In<int> across_start{"across_start"}, start{"start"}, total{"total"}, scale{"scale"};
  In<bool> nearest{"nearest"}, in_float{"in_float"}, by_shift{"by_shift"},
      is_unsigned{"is_unsigned"};
  In<float> inverse{"inverse"}, grid{"grid"};
  In<uint32_t> multiplier{"multiplier"}, shift{"shift"};
  Halide::GeneratorOutput<Halide::Buffer<void, 2>> dst{"dst"};

 protected:
  void set_types(bool has_byte_taps) {
    src.set_type(type);
    taps.set_type(type.value().is_float() ? Halide::Float(32)
                                          : Halide::Int(has_byte_taps ? 8 : 16));
    dst.set_type(to_s16 ? Halide::Int(16) : type.value());
  }

  ConvolveArguments arguments() {
    constexpr int kTapsStride = kMaxTaps + 3;
    src.dim(0).set_min(0).dim(1).set_min(0);
    taps.dim(0).set_min(0).dim(1).set_min(0).set_stride(kTapsStride *
                                                        (taps.type().bits() == 8 ? 4 : 1));
    ConvolveArguments in;
    in.source = {src,      width,      src.dim(1).extent(),
                 channels, taps_width, taps_height,
                 constant, replicate,  {border[0], border[1], border[2], border[3]}};
    in.result = dst.type();
    in.form = form;
    in.taps = taps;
    in.across_start = across_start;
    in.start = type.value().is_float() ? Halide::Expr(0) : Halide::Expr(start);
    in.total = total;
    in.division = {scale, nearest,    in_float, by_shift,   inverse,
                   grid,  multiplier, shift,    is_unsigned};
    if (!baked_taps.value().empty()) {
      bake({baked_taps, baked_scale, baked_nearest, baked_channels, baked_width, baked_height},
           this->get_target(), in);
    }
    return in;
  }

  template <class Schedule, class Algorithm>
  void build_with(const Schedule& schedule, Algorithm algorithm, const ConvolveArguments& in) {
    const ConvolveProblem problem{in, src, this->get_target()};
    const auto blocking = schedule.blocking(problem);
    auto stages = algorithm(in, blocking);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    const Halide::Pipeline pipeline = this->get_pipeline();
    widen_strided_indexes(pipeline);
    schedule.apply(pipeline, stages, blocking, problem);
    sink_into_branches(pipeline);
    expand_deferred_values(pipeline);
  }
};

}  // namespace sylvite::gen
