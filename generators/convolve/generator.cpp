// Compiled once for each device, against that device's convolve_schedule.h.
#include <Halide.h>

#include "convolve_schedule.h"
#include "generators/convolve/convolve.h"
#include "generators/deferred.h"
#include "generators/wide_indexes.h"

namespace sylvite::gen {
namespace {

class ConvolveGenerator : public Halide::Generator<ConvolveGenerator> {
 public:
  GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  GeneratorParam<bool> to_s16{"to_s16", false};
  GeneratorParam<Form> form{"form",
                            Form::full,
                            {{"full", Form::full},
                             {"full16", Form::full16},
                             {"separable", Form::separable},
                             {"separable16", Form::separable16},
                             {"mixed", Form::mixed},
                             {"bytes", Form::bytes}}};
  ConvolveSchedule schedule_for_device;

  // In the order of runtime/ops/convolve.cpp.
  Input<Buffer<void, 2>> src{"src"};
  Input<Buffer<void, 2>> taps{"taps"};
  Input<int> width{"width"}, channels{"channels", 1, 1, 4};
  Input<int> taps_width{"taps_width", 1, 1, kMaxTaps};
  Input<int> taps_height{"taps_height", 1, 1, kMaxTaps};
  Input<bool> constant{"constant_border"}, replicate{"replicate"};
  Input<float[4]> border{"border"};
  Input<int> across_start{"across_start"}, start{"start"}, total{"total"}, scale{"scale"};
  Input<bool> nearest{"nearest"}, in_float{"in_float"}, by_shift{"by_shift"}, is_unsigned{"is_unsigned"};
  Input<float> inverse{"inverse"}, grid{"grid"};
  Input<uint32_t> multiplier{"multiplier"}, shift{"shift"};
  Output<Buffer<void, 2>> dst{"dst"};

  void configure() {
    src.set_type(type);
    taps.set_type(type.value().is_float() ? Float(32) : Int(form.value() == Form::bytes ? 8 : 16));
    dst.set_type(to_s16 ? Int(16) : type.value());
  }

  void generate() {
    constexpr int kTapsStride = kMaxTaps + 3;
    src.dim(0).set_min(0).dim(1).set_min(0);
    taps.dim(0).set_min(0).dim(1).set_min(0).set_stride(kTapsStride *
                                                        (form.value() == Form::bytes ? 4 : 1));
    ConvolveArguments arguments;
    arguments.source = {src,      width,      src.dim(1).extent(),
                        channels, taps_width, taps_height,
                        constant, replicate,  {border[0], border[1], border[2], border[3]}};
    arguments.result = dst.type();
    arguments.form = form;
    arguments.taps = taps;
    arguments.across_start = across_start;
    arguments.start = type.value().is_float() ? Expr(0) : Expr(start);
    arguments.total = total;
    arguments.division = {scale, nearest, in_float, by_shift, inverse, grid, multiplier, shift, is_unsigned};

    const ConvolveProblem problem{arguments, src, get_target()};
    const ConvolveBlocking blocking = schedule_for_device.blocking(problem);
    ConvolveStages stages = convolve(arguments, blocking);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, blocking, problem);
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ConvolveGenerator, convolve)
