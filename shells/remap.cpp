#include "generators/ops/remap.h"

#include "axes/method.h"
#include "inputs/fixed_remap.h"
#include "inputs/remap.h"
#include "inputs/remap_plan.h"
#include "paths/pixel.h"
#include "remap_schedule.h"
#include "shells/shell.h"
#include "store_schedule.h"

namespace sylvite::gen {
namespace {

using detail::Method;
using detail::Pixel;
using Halide::ImageParam;

template <class Derived, class Inputs>
class LocatingShell : public Shell<Derived, Inputs> {
 public:
  Choice<Method> method{"method"};

 protected:
  Sampling sampling(bool huge) const {
    const LocatingInputs& at = this->in.locating;
    return {this->type,    method == Method::bilinear, huge, at.width, at.height, at.replicate,
            at.rounds_down};
  }

  // They may be two channels of one image.
  std::vector<ImageParam> maps() const {
    std::vector<ImageParam> both = {this->in.locating.map_x, this->in.locating.map_y};
    for (ImageParam& map : both) map.dim(0).set_min(0).set_stride(Expr()).dim(1).set_min(0);
    return both;
  }

  void set_types() {
    const Type position = Sampling{this->type, true}.field_types()[1];
    this->in.src.set_type(this->type);
    this->in.dst.set_type(this->type);
    this->in.plan.across.set_type(position);
    this->in.plan.down.set_type(position);
  }
};

class RemapShell : public LocatingShell<RemapShell, RemapInputs> {
 public:
  StoreSchedule schedule_for_device;

  void configure() { set_types(); }

  Func define(const Lowering& lowering) {
    const LocatingInputs& at = in.locating;
    const Image src =
        loaded(in.src, {at.width, at.height, in.channels, at.width * in.channels}, arithmetic());
    const Resampling how{method == Method::bilinear,
                         at.rounds_down,
                         at.replicate,
                         {in.border.begin(), in.border.end()}};
    std::vector<Image> plan = {image_in(in.plan.offsets)};
    if (how.bilinear) plan.insert(plan.end(), {image_in(in.plan.across), image_in(in.plan.down)});
    const Image result =
        remap_or_follow_plan(src, image_in(maps()[0]), image_in(maps()[1]), plan, in.planned, how);
    return schedule_for_device.realize({result}, {}, lowering);
  }
};

class RemapPlanShell : public LocatingShell<RemapPlanShell, RemapPlanInputs> {
 public:
  RemapSchedule schedule_for_device;

  void configure() { in.dst.set_type(Sampling{type, method == Method::bilinear}.field_types()); }

  Func define(const Lowering&) {
    const Halide::Var x("x"), y("y");
    const Located at = locate(sampling(true), maps()[0](x, y), maps()[1](x, y));
    Func plan("plan");
    plan(x, y) = Tuple(packed(sampling(true), at, in.locating.pixel_step, in.locating.row_step));
    schedule_for_device.place_plan(plan, x, y);
    return plan;
  }
};

class FixedRemapShell : public LocatingShell<FixedRemapShell, FixedRemapInputs> {
 public:
  Choice<Pixel> pixel{"pixel"};
  RemapSchedule schedule_for_device;

  void configure() { set_types(); }

  Func define(const Lowering& lowering) {
    const std::vector<ImageParam> plan = {in.plan.offsets, in.plan.across, in.plan.down};
    for (ImageParam field : plan) field.dim(0).set_min(0).dim(1).set_min(0);
    in.src.dim(0).set_min(0).dim(1).set_min(0);
    return schedule_for_device.realize({sampling(false),
                                        channels_of(pixel.value()),
                                        in.src,
                                        in.locating.row_step,
                                        maps(),
                                        plan,
                                        in.planned,
                                        {in.border.begin(), in.border.end()}},
                                       lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::RemapShell, remap)
HALIDE_REGISTER_GENERATOR(sylvite::gen::RemapPlanShell, remap_plan)
HALIDE_REGISTER_GENERATOR(sylvite::gen::FixedRemapShell, fixed_remap)
