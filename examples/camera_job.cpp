#include "camera_job.h"

#include <sylvite/custom/camera.h>

#include "camera.h"

namespace sv = sylvite;
using sv::Type;

namespace {

sv::MutableTensorView as_tensor(const sv::MutableImageView& pixels, sv::TensorOrder order) {
  return {pixels.data(), pixels.type(), {{1, 3, kDetectorSide, kDetectorSide}, order}};
}

}  // namespace

CameraJob::CameraJob(const sv::ImageView& picture) {
  const int64_t width = picture.width(), height = picture.height();
  const auto of_size = [&](Type type, int64_t channels) {
    return allocate(type, {width, height, channels});
  };
  luma_ = of_size(Type::u8, 1);
  chroma_ = allocate(Type::u8, {(width + 1) / 2, (height + 1) / 2, 2});
  map_x_ = of_size(Type::f32, 1);
  map_y_ = of_size(Type::f32, 1);
  rgb_ = of_size(Type::u8, 3);
  gray_ = of_size(Type::u8, 1);
  detail_ = of_size(Type::s16, 1);

  const sv::MutableImageView bytes = of_size(Type::u8, picture.channels());
  const int next = picture.channels() < 3 ? 0 : 1;
  require(sv::convert(picture, bytes, {.scale = picture.type() == Type::u16 ? 1 / 257.0 : 1}));
  require(sv::mix_channels(bytes, rgb_, {.channels = {0, next, 2 * next}}));
  require(sv::rgb_to_yuv(rgb_, {luma_, chroma_}, {.format = sv::PixelFormat::nv12}));

  const std::vector<float> pairs = undistortion_map(width, height);
  require(sv::mix_channels(sv::image(pairs.data(), {width, height, 2}), map_x_, {.channels = {0}}));
  require(sv::mix_channels(sv::image(pairs.data(), {width, height, 2}), map_y_, {.channels = {1}}));
}

sv::MutableImageView CameraJob::allocate(Type type, const sv::ImageLayout& layout) {
  auto image = sv::Image::allocate(type, layout);
  require(image.status());
  return memory_.emplace_back(std::move(image).value()).view();
}

CameraJob::Results CameraJob::new_results() {
  return {allocate(Type::u8, rgb_.layout()),
          allocate(Type::f32, {kDetectorSide, 3 * kDetectorSide})};
}

sv::Status CameraJob::run_fused(Results& results, const sv::Context& context) const {
  return sv::custom::camera(luma_, chroma_, map_x_, map_y_, results.flat,
                            sv::image(results.moments.data(), {2, 1}), results.planes, context);
}

sv::Status CameraJob::run_unfused(Results& results, const sv::Context& context) const {
  constexpr std::array<int16_t, 9> kLaplacian = {0, 1, 0, 1, -4, 1, 0, 1, 0};
  sv::Status status =
      sv::yuv_to_rgb({luma_, chroma_}, rgb_, {.format = sv::PixelFormat::nv12}, context);
  if (status) status = sv::remap(rgb_, map_x_, map_y_, results.flat, {}, context);
  if (status) status = sv::to_gray(results.flat, gray_, {}, context);
  if (status)
    status = sv::convolve(gray_, sv::image(kLaplacian.data(), {3, 3}), detail_, {}, context);
  if (status)
    status = sv::mean_std_dev_into(detail_, sv::image(results.moments.data(), {2, 1}), {}, context);
  if (!status) return status;
  return sv::preprocess(results.flat, as_tensor(results.planes, sv::TensorOrder::channels_first),
                        kLetterbox, context);
}

sv::ImageView CameraJob::picture_of(const sv::ImageView& planes) {
  const sv::MutableImageView bytes = allocate(Type::u8, {planes.width(), planes.height()});
  const sv::MutableImageView picture = allocate(Type::u8, {kDetectorSide, kDetectorSide, 3});
  require(sv::convert(planes, bytes, {.scale = 255}));
  require(sv::reorder(as_tensor(bytes, sv::TensorOrder::channels_first),
                      as_tensor(picture, sv::TensorOrder::channels_last)));
  return picture;
}
