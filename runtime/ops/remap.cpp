#include "sylvite/remap.h"

#include "core/checks.h"
#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/capture.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/border.h"
#include "ops/packed_rows.h"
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

// Halide rounds a count of rows up in 32 bits, so the very tallest outputs are taken in two bands.
// `run` is given a function that cuts the band from any view of that size, and keeps an empty one.
template <class Run>
Status in_bands(const ImageView& output, Run run) {
  constexpr int64_t kMostRows = 1 << 30;
  const int64_t height = output.height();
  if (height <= kMostRows) return run([](const auto& view) { return view; });
  for (const int64_t y : {int64_t{0}, height / 2}) {
    const Rect band{0, y, output.width(), y == 0 ? height / 2 : height - y};
    SYLVITE_TRY(run([&](const auto& view) { return view.empty() ? view : view.region(band); }));
  }
  return {};
}

using Fields = std::array<ImageView, 3>;

// One launch. With a `plan`, the maps' values do not matter.
Status launch_remap(const Call& call, const ImageView& src, const Maps& maps, const Fields* plan,
                    const MutableImageView& dst, const RemapOptions& options, bool is_fast) {
  const DefaultFloatMode float_mode;  // The border value is rounded here.
  const std::array<float, 4> border = stored_as(src.type(), options.border_value);
  const auto channels = static_cast<int>(dst.channels());
  const bool planned = plan != nullptr;
  // The definition reads a plan and then ignores it, so a map stands in where there is none.
  const auto field = [&](int i) { return buffer_of(planned ? (*plan)[i] : maps.x); };
  if (is_fast) {
    const halide_dimension_t pixels{0, static_cast<int>(dst.width()), channels};
    return launch(fixed_kernel(src, options), call,
                  {.locating = locating(src, maps, options, true),
                   .plan = {.offsets = field(0), .across = field(1), .down = field(2)},
                   .src = buffer_of(src),
                   .planned = planned,
                   .border = border,
                   .dst = {dst.data(), dst.device(), {{{0, channels, 1}, pixels, rows_of(dst)}}}});
  }
  // An empty source has no element to read and then ignore, so a map, which nothing writes, lends
  // its first.
  return launch(kernels::remap(src.type(), method_of(options)), call,
                {.locating = locating(src, maps, options, false),
                 .plan = {.offsets = field(0), .across = field(1), .down = field(2)},
                 .src = buffer_of(src.empty() ? maps.x : src),
                 .channels = channels,
                 .planned = planned,
                 .border = border,
                 .dst = buffer_of(dst)});
}

// `guides` are a plan's fields, or else the one or two maps.
Status run_remap(const char* op, const ImageView& src, const Fields& guides, bool planned,
                 const MutableImageView& dst, const RemapOptions& options, bool is_fast,
                 const Context& context) {
  if (dst.empty()) return {};
  const auto run = [&](const Call& call, const Fields& from, const MutableImageView& to) {
    const Maps maps{from[0], planned ? from.data() : from[1].empty() ? nullptr : &from[1]};
    return launch_remap(call, src, maps, planned ? &from : nullptr, to, options, is_fast);
  };
  const Call call{op, context, src.device()};
  if (is_fast && !call.device.is_cuda() && is_worth_joining(dst.width()))
    return in_packed_rows(call, guides, dst, kRemapStep, run);
  return in_bands(dst, [&](const auto& band_of) {
    return run(call, {band_of(guides[0]), band_of(guides[1]), band_of(guides[2])}, band_of(dst));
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
  return run_remap(kOp, src, {maps.x, maps.y != nullptr ? *maps.y : ImageView()}, false, dst,
                   options, takes_fast_path(src, dst, options), context);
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

  SYLVITE_TRY(in_bands(map_x, [&](const auto& band_of) {
    const auto field = [&](int i) { return buffer_of(band_of(plan.fields_[i].view())); };
    const ImageView x = band_of(map_x), y = band_of(map_y != nullptr ? *map_y : ImageView());
    const Maps band{x, map_y != nullptr ? &y : nullptr};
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
  return run_remap(kRunOp, src, {offsets, fields_[1].view(), fields_[2].view()}, true, dst,
                   options_, takes_fast_path_, context);
}

ImageLayout Remap::output_layout() const {
  const ImageView offsets = fields_[0].view();
  return {offsets.width(), offsets.height(), src_.channels(), 0, src_.device()};
}

}  // namespace sylvite
