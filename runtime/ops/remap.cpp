#include "sylvite/remap.h"

#include "core/checks.h"
#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/capture.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/border.h"
#include "ops/warp_call.h"
#include "paths/pixel.h"
#include "paths/remap_paths.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::remap = sampling_op(
    "remap", {{{"src"}, {"map_x", Input::map}, {"map_y", Input::map}}}, Output::like_source);

namespace {

using namespace detail;

constexpr const char* kOp = "remap";
constexpr const char* kPlanOp = "Remap::plan";
constexpr const char* kRunOp = "Remap::run";

// With no `y`, `x` holds both coordinates.
struct Maps {
  const ImageView& x;
  const ImageView* y;

  const char* x_name() const { return y != nullptr ? "map_x" : "map_xy"; }
  KernelBuffer<2> buffer(int axis) const {
    const ImageView& view = axis == 1 && y != nullptr ? *y : x;
    const auto step = static_cast<int>(view.channels());
    return {static_cast<const float*>(view.data()) + (step == 2 ? axis : 0),
            view.device(),
            {{{0, static_cast<int>(view.width()), step}, rows_of(view)}}};
  }
};

Status check_call(const Argument& src, const RemapOptions& options, const Context& context) {
  SYLVITE_TRY(check_context(src.op, context));
  return check_sampling(src, options);
}

Status check_map(const Argument& map, int channels, const Argument& src) {
  SYLVITE_TRY(check_view(map));
  SYLVITE_TRY(check_pixels(map, Type::f32, channels));
  return check_same_device(map, src);
}

Status check_maps(const Maps& maps, const Argument& src) {
  const Argument x{src.op, maps.x_name(), maps.x};
  SYLVITE_TRY(check_map(x, maps.y != nullptr ? 1 : 2, src));
  if (maps.y == nullptr) return {};
  SYLVITE_TRY(check_map({src.op, "map_y", *maps.y}, 1, src));
  return check_same_size({src.op, "map_y", *maps.y}, x);
}

Status check_destination(const Argument& dst, const Argument& src, const Argument& sized) {
  SYLVITE_TRY(check_like_source(dst, src));
  return check_same_size(dst, sized);
}

Status run_as_warp(const char* op, const ImageView& src, const Maps& maps,
                   const MutableImageView& dst, const RemapOptions& options,
                   const Context& context) {
  WarpCoordinates coordinates;
  coordinates.map_x = &maps.x;
  coordinates.map_y = maps.y;
  return launch_warp(op, src, coordinates, dst, options, context);
}

// A plan for the warps' kernel holds just that.
Status copy_maps(const Maps& maps, std::array<Image, 3>& copies, const Context& context) {
  for (int i = 0; i < (maps.y != nullptr ? 2 : 1); ++i) {
    const ImageView& map = i == 0 ? maps.x : *maps.y;
    auto own =
        Image::allocate(Type::f32, {map.width(), map.height(), map.channels(), 0, map.device()});
    SYLVITE_TRY(own.status());
    copies[i] = std::move(own).value();
    SYLVITE_TRY(copy(map, copies[i].view(), for_planning(context)));
  }
  return finish(kPlanOp, maps.x.device(), context);
}

Method method_of(const RemapOptions& options) {
  return options.interpolation == Interpolation::bilinear ? Method::bilinear : Method::nearest;
}

KernelFor<FixedRemapArguments> fixed_kernel(const ImageView& src, const RemapOptions& options) {
  return kernels::fixed_remap(src.type(), pixel_with(src.channels()), method_of(options));
}

// A plan's offsets depend on this, so a plan keeps the answer.
bool takes_fast_path(const ImageView& src, const ImageView& output, const RemapOptions& options) {
  return first_path(kRemapPaths, RemapCall{src, output}, [&](const RemapPath& path) {
           return is_built(fixed_kernel(src, options).kernel, src.device()) && may_take(path.name);
         }) != nullptr;
}

// Offsets count elements on the fast path, and otherwise pixels.
LocatingArguments locating(const ImageView& src, const Maps& maps, const RemapOptions& options,
                           bool is_fast) {
  // Both are 0 if either is, so that every offset is.
  const int width = src.empty() ? 0 : static_cast<int>(src.width());
  const int height = src.empty() ? 0 : static_cast<int>(src.height());
  return {.map_x = maps.buffer(0),
          .map_y = maps.buffer(1),
          .width = width,
          .height = height,
          .pixel_step = is_fast ? static_cast<int>(src.channels()) : 1,
          .row_step = is_fast ? rows_of(src).stride : width,
          .replicate = options.border == Border::replicate,
          .rounds_down = options.interpolation == Interpolation::floor};
}

// Of a plan's field, if the plan has it.
template <class BandOf>
KernelBuffer<2> band_of_field(const Image& field, const BandOf& band_of) {
  return buffer_of(field.view().empty() ? ImageView() : band_of(ImageView(field.view())));
}

// Halide rounds a count of rows up in 32 bits, so the very tallest outputs are taken in two bands.
template <class Run>
Status in_bands(const Maps& maps, Run run) {
  constexpr int64_t kMostRows = 1 << 30;
  const int64_t height = maps.x.height();
  if (height <= kMostRows) return run(maps, [](const auto& view) { return view; });
  for (const int64_t y : {int64_t{0}, height / 2}) {
    const Rect band{0, y, maps.x.width(), y == 0 ? height / 2 : height - y};
    const ImageView x = maps.x.region(band), other = maps.y != nullptr ? maps.y->region(band) : x;
    SYLVITE_TRY(run(Maps{x, maps.y != nullptr ? &other : nullptr},
                    [&](const auto& view) { return view.region(band); }));
  }
  return {};
}

// With `fields`, the maps' values do not matter.
Status run_remap(const char* op, const ImageView& src, const Maps& maps,
                 const std::array<Image, 3>* fields, const MutableImageView& dst,
                 const RemapOptions& options, bool is_fast, const Context& context) {
  if (dst.empty()) return {};
  const Call call{op, context, src.device()};
  const bool planned = fields != nullptr;
  const DefaultFloatMode float_mode;  // The border value is rounded here.
  const std::array<float, 4> border = stored_as(src.type(), options.border_value);
  const auto channels = static_cast<int>(dst.channels());
  return in_bands(maps, [&](const Maps& band, const auto& band_of) {
    // The definition reads a plan and then ignores it, so a map stands in where there is none.
    const auto field = [&](int i) {
      return planned ? band_of_field((*fields)[i], band_of) : buffer_of(band.x);
    };
    const auto plan = [&] {
      return PlanArguments{.offsets = field(0), .across = field(1), .down = field(2)};
    };
    const MutableImageView rows = band_of(dst);
    if (is_fast) {
      const halide_dimension_t pixels{0, static_cast<int>(dst.width()), channels};
      return launch(
          fixed_kernel(src, options), call,
          {.locating = locating(src, band, options, true),
           .plan = plan(),
           .src = buffer_of(src),
           .planned = planned,
           .border = border,
           .dst = {rows.data(), dst.device(), {{{0, channels, 1}, pixels, rows_of(rows)}}}});
    }
    // An empty source has no element to read and then ignore, so a map, which nothing writes, lends
    // its first.
    return launch(kernels::remap(src.type(), method_of(options)), call,
                  {.locating = locating(src, band, options, false),
                   .plan = plan(),
                   .src = buffer_of(src.empty() ? maps.x : src),
                   .channels = channels,
                   .planned = planned,
                   .border = border,
                   .dst = buffer_of(rows)});
  });
}

Status remap_once(const ImageView& src, const Maps& maps, const MutableImageView& dst,
                  const RemapOptions& options, const Context& context) {
  const Argument from{kOp, "src", src};
  const Argument to{kOp, "dst", dst};
  const Argument map_x{kOp, maps.x_name(), maps.x};
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_call(from, options, context));
  SYLVITE_TRY(check_maps(maps, from));
  SYLVITE_TRY(check_destination(to, from, map_x));
  SYLVITE_TRY(check_disjoint(to, map_x));
  if (maps.y != nullptr) SYLVITE_TRY(check_disjoint(to, {kOp, "map_y", *maps.y}));
  if (!has_plan_kernels(src.type(), options))
    return run_as_warp(kOp, src, maps, dst, options, context);
  return run_remap(kOp, src, maps, nullptr, dst, options, takes_fast_path(src, dst, options),
                   context);
}

}  // namespace

Status remap(const ImageView& src, const ImageView& map_x, const ImageView& map_y,
             const MutableImageView& dst, const RemapOptions& options, const Context& context) {
  return remap_once(src, {map_x, &map_y}, dst, options, context);
}

Status remap(const ImageView& src, const ImageView& map_xy, const MutableImageView& dst,
             const RemapOptions& options, const Context& context) {
  return remap_once(src, {map_xy, nullptr}, dst, options, context);
}

Result<Remap> Remap::plan(const ImageView& src, const ImageView& map_x, const ImageView& map_y,
                          const RemapOptions& options, const Context& context) {
  return convert(src, map_x, &map_y, options, context);
}

Result<Remap> Remap::plan(const ImageView& src, const ImageView& map_xy,
                          const RemapOptions& options, const Context& context) {
  return convert(src, map_xy, nullptr, options, context);
}

Result<Remap> Remap::convert(const ImageView& src, const ImageView& map_x, const ImageView* map_y,
                             const RemapOptions& options, const Context& context) {
  const Argument from{kPlanOp, "src", src};
  const Maps maps{map_x, map_y};
  SYLVITE_TRY(check_layout(from));
  SYLVITE_TRY(check_call(from, options, context));
  SYLVITE_TRY(check_maps(maps, from));
  SYLVITE_TRY(cuda::refuse_if_capturing(kPlanOp, src.device(), context, cuda::kPlanBeforehand));

  Remap plan;
  plan.src_ = ImageView(nullptr, src.type(), src.layout());
  plan.options_ = options;
  if (!has_plan_kernels(src.type(), options)) {
    SYLVITE_TRY(copy_maps(maps, plan.fields_, context));
    return plan;
  }
  plan.takes_fast_path_ = takes_fast_path(src, map_x, options);
  for (int i = 0; i < (method_of(options) == Method::bilinear ? 3 : 1); ++i) {
    const Type position = src.type() == Type::u8 ? Type::s16 : Type::f32;
    auto field = Image::allocate(i == 0 ? Type::s32 : position,
                                 {map_x.width(), map_x.height(), 1, 0, src.device()});
    SYLVITE_TRY(field.status());
    plan.fields_[i] = std::move(field).value();
  }
  if (map_x.empty()) return plan;

  SYLVITE_TRY(in_bands(maps, [&](const Maps& band, const auto& band_of) {
    const auto field = [&](int i) { return band_of_field(plan.fields_[i], band_of); };
    return launch(kernels::remap_plan(src.type(), method_of(options)),
                  {kPlanOp, for_planning(context), src.device()},
                  {.locating = locating(src, band, options, plan.takes_fast_path_),
                   .dst = {field(0), field(1), field(2)}});
  }));
  SYLVITE_TRY(finish(kPlanOp, src.device(), context));
  return plan;
}

Status Remap::run(const ImageView& src, const MutableImageView& dst, const Context& context) const {
  const Argument from{kRunOp, "src", src};
  const ImageView offsets = fields_[0].view();
  SYLVITE_TRY(check_context(kRunOp, context));
  SYLVITE_TRY(check_as_planned(from, src_));
  SYLVITE_TRY(
      check_destination({kRunOp, "dst", dst}, from, {kRunOp, "the planned output", offsets}));
  if (!has_plan_kernels(src.type(), options_)) {
    const ImageView map_y = fields_[1].view();
    return run_as_warp(kRunOp, src, {offsets, offsets.channels() == 1 ? &map_y : nullptr}, dst,
                       options_, context);
  }
  return run_remap(kRunOp, src, {offsets, &offsets}, &fields_, dst, options_, takes_fast_path_,
                   context);
}

ImageLayout Remap::output_layout() const {
  const ImageView offsets = fields_[0].view();
  return {offsets.width(), offsets.height(), src_.channels(), 0, src_.device()};
}

}  // namespace sylvite
