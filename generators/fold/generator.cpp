// Compiled once for each device, against that device's fold_schedule.h.
#include <Halide.h>

#include "fold_schedule.h"
#include "generators/branches.h"
#include "generators/deferred.h"
#include "generators/fold/line.h"
#include "generators/fold/whole_image.h"
#include "generators/stored_as.h"
#include "generators/wide_indexes.h"

namespace sylvite::gen {
namespace {

class FoldGenerator : public Halide::Generator<FoldGenerator> {
 public:
  GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  GeneratorParam<bool> masked{"masked", false};
  GeneratorParam<Map> map{"map",
                          Map::value,
                          {{"value", Map::value},
                           {"magnitude", Map::magnitude},
                           {"square", Map::square},
                           {"distance", Map::distance},
                           {"square_distance", Map::square_distance},
                           {"non_zero", Map::non_zero}}};
  GeneratorParam<Combine> combine{"combine",
                                  Combine::add,
                                  {{"add", Combine::add},
                                   {"peak", Combine::peak},
                                   {"extremes", Combine::extremes},
                                   {"located_extremes", Combine::located_extremes},
                                   {"moments", Combine::moments}}};
  GeneratorParam<Channels> channel_mode{
      "channel_mode",
      Channels::one,
      {{"one", Channels::one}, {"merged", Channels::merged}, {"apart", Channels::apart}}};
  FoldSchedule schedule_for_device;

  // Every fold takes the same arguments, in the order of runtime/ops/fold.cpp.
  Input<Buffer<void, 2>> src{"src"};
  Input<Buffer<void, 2>> other{"other"};
  Input<Buffer<uint8_t, 2>> mask{"mask"};
  Input<int> channels{"channels"};
  Input<int> kept_channels{"kept_channels"};
  Input<int> width{"width"};
  Input<bool> root{"root"};
  Input<bool> aligned{"aligned"};
  Output<Buffer<double, 1>> output{"results_out"};

  void configure() {
    src.set_type(type);
    other.set_type(type);
  }

  void generate() {
    FoldArguments arguments;
    arguments.src = src;
    arguments.other = other;
    if (masked) arguments.mask = mask;
    // Only a mask or separate results tell channels apart.
    arguments.mode =
        channel_mode.value() == Channels::merged && !masked ? Channels::one : channel_mode.value();
    arguments.row_length = src.dim(0).extent();
    arguments.height = src.dim(1).extent();
    arguments.channels = arguments.mode == Channels::one ? Expr(1) : Expr(channels);
    arguments.kept_channels = kept_channels;
    arguments.width = width;
    arguments.root = root;

    const auto fold = make_fold({type, masked, FoldSchedule::kArithmetic}, map, combine);
    std::vector<Halide::ImageParam> inputs = {src};
    if (fold->reads_other()) inputs.push_back(other);
    if (masked) inputs.push_back(mask);
    for (Halide::ImageParam& input : inputs) {
      input.dim(0).set_min(0);
      input.dim(1).set_min(0);
    }

    const FoldProblem problem{*fold, arguments, inputs, aligned, get_target()};
    const FoldBlocking blocking = schedule_for_device.blocking(problem);
    FoldStages stages = fold_whole_image(*fold, arguments, blocking);
    output = stages.output;
    output.dim(0).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, blocking, problem);
    sink_into_branches(get_pipeline());
    expand_deferred_values(get_pipeline());
  }
};

class FoldRowsGenerator : public LineGenerator<FoldRowsGenerator> {
 public:
  GeneratorParam<bool> one_channel{"one_channel", false};
  FoldSchedule schedule_for_device;

  Input<Buffer<void, 2>> src{"src"};
  Input<int> channels{"channels", 1, 1, 4}, parts{"parts", 1, 1, INT32_MAX};
  Input<bool> aligned{"aligned"};
  Output<Buffer<double, 2>> dst{"dst"};

  void configure() { src.set_type(type); }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0);
    FoldArguments arguments;
    arguments.src = src;
    arguments.mode = one_channel ? Channels::one : Channels::apart;
    arguments.row_length = arguments.width = src.dim(0).extent();
    arguments.height = src.dim(1).extent();
    arguments.channels = one_channel ? Expr(1) : Expr(channels);
    arguments.parts = parts;
    arguments.divisor = divisor;

    const auto fold = make_line_fold(FoldSchedule::kArithmetic);
    const FoldProblem problem{*fold, arguments, {src}, aligned, get_target()};
    const FoldBlocking blocking = schedule_for_device.blocking(problem);
    FoldStages stages = fold_whole_image(*fold, arguments, blocking);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, blocking, problem);
    choose_stored_type(get_pipeline(), stages.output, type, stored);
    sink_into_branches(get_pipeline());
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::FoldGenerator, fold)
HALIDE_REGISTER_GENERATOR(sylvite::gen::FoldRowsGenerator, fold_rows)
