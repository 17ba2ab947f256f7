#include "sylvite/remap.h"

#include "core/checks.h"
#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/capture.h"
#include "kernel_tables.h"
#include "ops/border.h"

namespace sylvite {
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

Status check_source(const Argument& src, const RemapOptions& options, const Context& context) {
  SYLVITE_TRY(check_context(src.op, context));
  if (tables::remap_plan.find(src.view.type(), 0).name == nullptr) {
    return failure(StatusCode::unsupported, "%s: src is %s; it must be u8, u16 or f32", src.op,
                   name(src.view.type()));
  }
  if (options.interpolation < Interpolation::nearest ||
      options.interpolation > Interpolation::bilinear) {
    return failure(StatusCode::invalid_argument,
                   "%s: options.interpolation is not nearest, floor or bilinear", src.op);
  }
  if (options.border == Border::reflect101) {
    return failure(StatusCode::unsupported,
                   "%s: options.border is reflect101; it must be constant, replicate or undefined",
                   src.op);
  }
  return check_border(src.op, options.border, options.border_value, src.view);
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
  SYLVITE_TRY(check_view(dst));
  SYLVITE_TRY(check_same_pixels(dst, src));
  SYLVITE_TRY(check_same_size(dst, sized));
  SYLVITE_TRY(check_same_device(dst, src));
  return check_disjoint(dst, src);
}

// The arguments that say how coordinates become offsets. See generators/remap/remap.h.
struct Addressing {
  Addressing(const ImageView& src, const ImageView& output, const RemapOptions& options)
      : width(src.empty() ? 0 : static_cast<int>(src.width())),
        height(src.empty() ? 0 : static_cast<int>(src.height())),
        replicate(options.border == Border::replicate),
        rounds_down(options.interpolation == Interpolation::floor),
        bilinear(options.interpolation == Interpolation::bilinear) {
    constexpr int kExactInFloat = 1 << 21;
    const int stride = rows_of(src).stride;
    const bool usual = std::min(width, height) >= 2 && std::max(width, height) <= kExactInFloat &&
                       int64_t{stride} * height <= kMaxExtent && output.width() >= 64 &&
                       output.height() >= 4;
    fixed_channels = usual ? static_cast<int>(src.channels()) : 0;
    pixel_step = std::max(fixed_channels, 1);
    row_step = usual ? stride : width;
  }

  int width, height;  // Both are 0 if either is, so that every offset is.
  int pixel_step, row_step;
  bool replicate, rounds_down, bilinear;
  int fixed_channels;
};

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

// With `fields`, the maps are not read.
Status run_remap(const char* op, const ImageView& src, const Maps& maps,
                 const std::array<Image, 3>* fields, const MutableImageView& dst,
                 const RemapOptions& options, const Context& context) {
  if (dst.empty()) return {};
  Addressing at(src, dst, options);
  const Kernel& kernel =
      tables::remap.find(src.type(), at.fixed_channels * 2 + (at.bilinear ? 1 : 0));
  // An empty source has no element to read and then ignore, so a map, which nothing writes, lends
  // its first.
  KernelBuffer<2> source = buffer_of(src.empty() ? maps.x : src);
  const bool planned = fields != nullptr;
  const DefaultFloatMode float_mode;  // The border value is rounded here.
  const std::array<float, 4> border = stored_as(src.type(), options.border_value);
  const auto channels = static_cast<int>(dst.channels());
  return in_bands(maps, [&](const Maps& band, const auto& band_of) {
    KernelBuffer<2> map_x = band.buffer(0);
    KernelBuffer<2> map_y = band.buffer(1);
    const auto field = [&](int i) {
      return buffer_of(planned && (i == 0 || at.bilinear) ? band_of((*fields)[i].view())
                                                          : ImageView());
    };
    std::array<KernelBuffer<2>, 3> plan = {field(0), field(1), field(2)};
    const MutableImageView rows = band_of(dst);
    KernelBuffer<3> output(
        rows.data(), dst.device(),
        {{{0, channels, 1}, {0, static_cast<int>(dst.width()), channels}, rows_of(rows)}});
    return launch(kernel, {op, context, src.device()}, map_x, map_y, at.width, at.height,
                  at.pixel_step, at.row_step, at.replicate, at.rounds_down, source, channels,
                  planned, plan[0], plan[1], plan[2], border[0], border[1], border[2], border[3],
                  output);
  });
}

Status remap_once(const ImageView& src, const Maps& maps, const MutableImageView& dst,
                  const RemapOptions& options, const Context& context) {
  const Argument from{kOp, "src", src};
  const Argument to{kOp, "dst", dst};
  const Argument map_x{kOp, maps.x_name(), maps.x};
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_source(from, options, context));
  SYLVITE_TRY(check_maps(maps, from));
  SYLVITE_TRY(check_destination(to, from, map_x));
  SYLVITE_TRY(check_disjoint(to, map_x));
  if (maps.y != nullptr) SYLVITE_TRY(check_disjoint(to, {kOp, "map_y", *maps.y}));
  return run_remap(kOp, src, maps, nullptr, dst, options, context);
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
  SYLVITE_TRY(check_source(from, options, context));
  SYLVITE_TRY(check_maps(maps, from));
  SYLVITE_TRY(cuda::refuse_if_capturing(kPlanOp, src.device(), context, cuda::kPlanBeforehand));

  Remap plan;
  plan.src_ = ImageView(nullptr, src.type(), src.layout());
  plan.options_ = options;
  Addressing at(src, map_x, options);
  for (int i = 0; i < (at.bilinear ? 3 : 1); ++i) {
    const Type position = src.type() == Type::u8 ? Type::s16 : Type::f32;
    auto field = Image::allocate(i == 0 ? Type::s32 : position,
                                 {map_x.width(), map_x.height(), 1, 0, src.device()});
    SYLVITE_TRY(field.status());
    plan.fields_[i] = std::move(field).value();
  }
  if (map_x.empty()) return plan;

  SYLVITE_TRY(in_bands(maps, [&](const Maps& band, const auto& band_of) {
    KernelBuffer<2> x = band.buffer(0);
    KernelBuffer<2> y = band.buffer(1);
    const auto field = [&](int i) {
      return buffer_of(i == 0 || at.bilinear ? band_of(plan.fields_[i].view())
                                             : MutableImageView());
    };
    std::array<KernelBuffer<2>, 3> fields = {field(0), field(1), field(2)};
    return launch(tables::remap_plan.find(src.type(), at.bilinear ? 1 : 0),
                  {kPlanOp, for_planning(context), src.device()}, x, y, at.width, at.height,
                  at.pixel_step, at.row_step, at.replicate, at.rounds_down, fields[0], fields[1],
                  fields[2]);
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
  return run_remap(kRunOp, src, {offsets, &offsets}, &fields_, dst, options_, context);
}

ImageLayout Remap::output_layout() const {
  const ImageView offsets = fields_[0].view();
  return {offsets.width(), offsets.height(), src_.channels(), 0, src_.device()};
}

}  // namespace sylvite
