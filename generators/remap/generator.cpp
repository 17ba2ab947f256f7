// Compiled once for each device, against that device's remap_schedule.h.
#include <Halide.h>

#include "generators/branches.h"
#include "generators/remap/remap.h"
#include "generators/wide_indexes.h"
#include "remap_schedule.h"

namespace sylvite::gen {
namespace {

using Halide::ImageParam;

// The parameters and the first arguments of both generators, in the order of runtime/ops/remap.cpp.
template <class Derived>
class Locating : public Halide::Generator<Derived> {
 public:
  Halide::GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  Halide::GeneratorParam<std::string> method{"method", "bilinear"};
  RemapSchedule schedule_for_device;

  Halide::GeneratorInput<Halide::Buffer<float, 2>> map_x{"map_x"}, map_y{"map_y"};
  Halide::GeneratorInput<int> width{"width"}, height{"height"};
  Halide::GeneratorInput<int> pixel_step{"pixel_step"}, row_step{"row_step"};
  Halide::GeneratorInput<bool> replicate{"replicate"}, rounds_down{"rounds_down"};

 protected:
  bool is_bilinear() const { return method.value() == "bilinear"; }

  Sampling sampling(bool huge) {
    for (ImageParam map : {ImageParam(map_x), ImageParam(map_y)}) {
      map.dim(0).set_min(0).set_stride(Halide::Expr()).dim(1).set_min(0);
    }
    return {type, is_bilinear(), huge, width, height, pixel_step, row_step, replicate, rounds_down};
  }
};

class RemapPlanGenerator : public Locating<RemapPlanGenerator> {
 public:
  Output<Buffer<void, 2>> plan{"plan"};

  void configure() { plan.set_type(Sampling{type, is_bilinear()}.field_types()); }

  void generate() {
    const Halide::Var x("x"), y("y");
    plan(x, y) = Halide::Tuple(locate(sampling(true), map_x(x, y), map_y(x, y)));
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply_to_plan(plan, x, y);
  }
};

class RemapGenerator : public Locating<RemapGenerator> {
 public:
  enum Pixel { any, c1, c2, c3, c4 };
  GeneratorParam<Pixel> pixel{
      "pixel", c1, {{"any", any}, {"c1", c1}, {"c2", c2}, {"c3", c3}, {"c4", c4}}};

  Input<Buffer<void, 2>> src{"src"};
  Input<int> any_channels{"any_channels"};
  Input<bool> planned{"planned"};
  Input<Buffer<int32_t, 2>> offsets{"offsets"};
  Input<Buffer<void, 2>> across{"across"}, down{"down"};
  Input<float[4]> border{"border"};
  Output<Buffer<void, 3>> dst{"dst"};

  void configure() {
    src.set_type(type);
    dst.set_type(type);
    across.set_type(Sampling{type, true}.field_types()[1]);
    down.set_type(Sampling{type, true}.field_types()[2]);
  }

  void generate() {
    const int channels = pixel.value();
    RemapArguments arguments{sampling(channels == 0), src, map_x, map_y};
    arguments.plan = {offsets, across, down};
    arguments.planned = planned;
    arguments.border = {border[0], border[1], border[2], border[3]};
    arguments.fixed_channels = channels;
    arguments.channels = channels > 0 ? Expr(channels) : Expr(any_channels);
    if (channels > 0) arguments.sampling.pixel_step = channels;
    for (ImageParam input : std::vector<ImageParam>{src, offsets, across, down}) {
      input.dim(0).set_min(0).dim(1).set_min(0);
    }

    RemapStages stages = remap(arguments, RemapSchedule::kBlocking);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0).dim(2).set_min(0);
    if (channels > 0) dst.dim(0).set_extent(channels).dim(1).set_stride(channels);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(
        get_pipeline(), stages,
        {arguments, src, {map_x, map_y}, {offsets, across, down}, dst, get_target()});
    sink_into_branches(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::RemapGenerator, remap)
HALIDE_REGISTER_GENERATOR(sylvite::gen::RemapPlanGenerator, remap_plan)
