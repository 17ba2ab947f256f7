#include "support/every_op.h"

#include <memory>

#include "support/filter_job.h"
#include "support/pointwise_job.h"
#include "support/statistics.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

constexpr Shape kSize = {640, 480};

}  // namespace

EveryOp::EveryOp(Device device, int seed) : device_(device) {
  std::mt19937 random(seed);
  const ImageView src = place(Pixels::random(Type::u8, kSize, random)).view();
  add_reductions(src);
  add_filters(src);
  add_windows(src);
  add_tensor_ops(src);
  add_pointwise_ops(src);
  add_geometry(src);
  add_frame_ops(src);
}

void EveryOp::clear_outputs() const {
  for (const OpCall& op : calls_) {
    const MutableImageView& view = op.output->view();
    require(
        copy(Pixels(view.type(), {view.width(), view.height(), static_cast<int>(view.channels())})
                 .view(),
             view));
  }
}

const PlacedImage& EveryOp::place(const Pixels& pixels) {
  return images_.emplace_back(pixels, device_, Placement::pitched);
}

void EveryOp::add(const std::string& name, int most_launches, Type type, Shape shape,
                  const std::function<Status(const MutableImageView&, const Context&)>& call) {
  const PlacedImage& output = place(Pixels(type, shape));
  calls_.push_back({name, most_launches,
                    [=, dst = output.view()](const Context& context) { return call(dst, context); },
                    &output});
}

void EveryOp::add_reductions(const ImageView& src) {
  const ImageView other = place(Pixels::filled(Type::u8, kSize, 3)).view();
  for (const Statistic statistic : all_statistics()) {
    add(name(statistic), 2, Type::f64, {value_count(statistic, 1), 1}, [=](auto dst, auto context) {
      return compute_into(statistic, {src, other}, dst, context);
    });
  }
  add("reduce to a row", 2, Type::s32, {kSize.width, 1},
      [=](auto dst, auto context) { return reduce(src, dst, {}, context); });
  add("reduce to a column", 1, Type::f32, {1, kSize.height}, [=](auto dst, auto context) {
    return reduce(src, dst, {ReduceOp::avg, ReduceTo::column}, context);
  });
  add("normalize", 3, Type::f32, kSize,
      [=](auto dst, auto context) { return normalize(src, dst, {}, context); });
  const Shape grown = {kSize.width + 1, kSize.height + 1};
  add("integral", 4, Type::s32, grown,
      [=](auto dst, auto context) { return integral(src, dst, context); });
  add("sqr_integral", 4, Type::f64, grown,
      [=](auto dst, auto context) { return sqr_integral(src, dst, context); });
}

void EveryOp::add_filters(const ImageView& src) {
  const ImageView map = place(Pixels::from(Type::f32, kSize, [](int64_t i) {
                          return static_cast<double>(i % 1001) / 3;
                        })).view();
  const auto remapping = std::make_shared<Remap>(Remap::plan(src, map, map).value());
  add("remap", 1, Type::u8, kSize,
      [=](auto dst, auto context) { return remap(src, map, map, dst, {}, context); });
  add("Remap::run", 1, Type::u8, kSize,
      [=](auto dst, auto context) { return remapping->run(src, dst, context); });

  const Pixels taps = Pixels::from(Type::s16, {3, 3}, [](int64_t i) { return i - 3; });
  const auto filter =
      std::make_shared<Convolve>(Convolve::plan(src, taps.view(), Type::s16).value());
  add("convolve", 2, Type::s16, kSize,
      [=](auto dst, auto context) { return convolve(src, taps.view(), dst, {}, context); });
  add("Convolve::run", 1, Type::s16, kSize,
      [=](auto dst, auto context) { return filter->run(src, dst, context); });
}

// On CUDA they take only some rows, since the emulator is slow.
void EveryOp::add_windows(const ImageView& whole) {
  const ImageView src = device_.is_cuda() ? whole.region({0, 0, kSize.width, 20}) : whole;
  const auto add_job = [&](const FilterJob& job, int launches) {
    const ImageLayout size = job.layout_from(src);
    add(job.name(), launches, job.result, {size.width, size.height},
        [=](auto dst, auto context) { return job.run(src, dst, context); });
  };
  add_job({FilterOp::gaussian_blur, Type::u8, 0, 1.1}, 1);
  add_job({FilterOp::box_blur, Type::u8, 14}, 1);
  add_job({FilterOp::sobel, Type::f32, 3, 0, 1}, 1);
  add_job({FilterOp::scharr, Type::s16, 3, 0, 1}, 1);
  add_job({FilterOp::laplacian, Type::f32}, 2);
  FilterJob separable{FilterOp::convolve_separable, Type::u8};
  separable.row_taps = separable.column_taps = {0.3, 0.7};
  add_job(separable, 1);
  add_job({FilterOp::erode, Type::u8, 9}, 1);
  add_job({FilterOp::dilate, Type::u8}, 1);
  add_job({FilterOp::median_blur, Type::u8}, 1);
  add_job({FilterOp::adaptive_threshold, Type::u8, 4}, 2);
  add_job({FilterOp::equalize, Type::u8}, 4);
  add_job({FilterOp::histogram, Type::u32}, 2);
  add_job({FilterOp::otsu_level, Type::f64}, 3);
  add_job({FilterOp::morphology, Type::u8}, 2);
  calls_.back().allocations = 1;
}

void EveryOp::add_tensor_ops(const ImageView& src) {
  constexpr TensorOrder kFirst = TensorOrder::channels_first;
  const TensorShape whole(1, 8, kSize.height / 8, kSize.width);
  const TensorShape half(1, 8, kSize.height / 16, kSize.width / 2);
  const TensorView planes(src.data(), Type::u8, {whole, kFirst, src.row_bytes(), device_});
  const auto halving = std::make_shared<Pool>(Pool::plan(planes, {PoolKind::average, 2}).value());
  add("pool", 1, Type::u8, storage_shape(half), [=](auto dst, auto context) {
    return pool(planes, as_tensor(dst, half, kFirst), {PoolKind::max, 2}, context);
  });
  add("Pool::run", 1, Type::u8, storage_shape(half), [=](auto dst, auto context) {
    return halving->run(planes, as_tensor(dst, half, kFirst), context);
  });
  const MutableImageView values = place(Pixels(Type::u8, storage_shape(half))).view();
  add("pool_with_indices", 2, Type::s32, storage_shape(half), [=](auto dst, auto context) {
    return pool_with_indices(planes, as_tensor(values, half, kFirst), as_tensor(dst, half, kFirst),
                             {PoolKind::min, 2}, PoolIndexing::in_plane, context);
  });
  add("reduce_tensor", 2, Type::s32, {kSize.width, 1}, [=](auto dst, auto context) {
    return reduce_tensor(tensor(src.data(), Type::u8, {{1, 8, 2, 40}, kFirst, 0, device_}),
                         tensor(dst.data(), Type::s32, {{1, 8, 1, 40}, kFirst, 0, device_}),
                         {ReduceOp::sum, TensorAxis::height}, context);
  });
  add("reorder", 1, Type::u8, storage_shape(whole, TensorOrder::nc4hw4),
      [=](auto dst, auto context) {
        return reorder(planes, as_tensor(dst, whole, TensorOrder::nc4hw4), context);
      });
}

void EveryOp::add_geometry(const ImageView& src) {
  constexpr Shape kResized = {333, 250}, kTurned = {kSize.height, kSize.width};
  const auto plan = std::make_shared<Resize>(
      Resize::plan(src, kResized.width, kResized.height, {Interpolation::area}).value());
  add("resize", 1, Type::u8, kResized,
      [=](auto dst, auto context) { return resize(src, dst, {}, context); });
  add("Resize::run", 1, Type::u8, kResized,
      [=](auto dst, auto context) { return plan->run(src, dst, context); });
  add("warp_affine", 1, Type::u8, kSize, [=](auto dst, auto context) {
    return warp_affine(src, {{0.9, 0.1, 3}, {-0.1, 0.9, 7}}, dst, {}, context);
  });
  add("warp_perspective", 1, Type::u8, kResized, [=](auto dst, auto context) {
    return warp_perspective(src, {{0.9, 0.1, 3}, {-0.1, 0.9, 7}, {1e-4, 0, 1}}, dst, {}, context);
  });
  add("flip", 1, Type::u8, kSize,
      [=](auto dst, auto context) { return flip(src, dst, {true}, context); });
  add("transpose", 1, Type::u8, kTurned,
      [=](auto dst, auto context) { return transpose(src, dst, context); });
  add("rotate", 1, Type::u8, kTurned,
      [=](auto dst, auto context) { return rotate(src, dst, {90}, context); });
  add("pad", 1, Type::u8, {kSize.width + 7, kSize.height + 3},
      [=](auto dst, auto context) { return pad(src, dst, {1, 2, 3, 4, Border::wrap}, context); });
}

// `src` serves as an NV12 frame.
void EveryOp::add_frame_ops(const ImageView& src) {
  constexpr Shape kColours = {kSize.width, kSize.height / 3 * 2, 3};
  const ImageView rgb =
      place(Pixels::from(Type::u8, kColours, [](int64_t i) { return i * 7 % 251; })).view();
  add("yuv_to_rgb", 1, Type::u8, kColours,
      [=](auto dst, auto context) { return yuv_to_rgb(src, dst, {}, context); });
  add("rgb_to_yuv", 2, Type::u8, kSize,
      [=](auto dst, auto context) { return rgb_to_yuv(rgb, dst, {}, context); });
  const TensorShape items(3, 3, 40, 56);
  add("preprocess", 1, Type::f32, storage_shape(items), [=](auto dst, auto context) {
    const std::array<Rect, 3> regions = {{{0, 0, 640, 320}, {11, 7, 30, 90}, {600, 1, 40, 40}}};
    return preprocess(src, regions, as_tensor(dst, items, TensorOrder::channels_first),
                      {PixelFormat::nv12, PreprocessOrder::bgr, Fit::letterbox}, context);
  });
}

void EveryOp::add_pointwise_ops(const ImageView& src) {
  for (const detail::OpDescriptor* op : pointwise_ops()) {
    PointwiseJob job(*op, op->types.has(Type::u8) ? Type::u8 : Type::s16,
                     op->name == std::string("to_gray") ? 3 : 1);
    std::array<ImageView, 3> images;
    for (size_t i = 0; i < images.size() && job.has_image(i); ++i) {
      const auto value = [&](int64_t element) {
        return (element * 7 + static_cast<int64_t>(i) * 99) % 251;
      };
      const bool is_like_src = i == 0 && job.type == Type::u8 && job.channels == 1;
      images[i] = is_like_src
                      ? src
                      : place(Pixels::from(job.type_of(i), job.shape_of(i, kSize), value)).view();
    }
    job.takes_numbers = job.is("add") || job.is("compare");
    add(op->name, 1, job.result, job.result_shape(kSize),
        [=](auto dst, auto context) { return job.run(images, dst, context); });
  }
}

}  // namespace sylvite::test
