// yuv_to_rgb, rgb_to_yuv and preprocess.
#include "conformance/case.h"
#include "support/frame.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

YuvOptions yuv_options(CaseRun& run) {
  return {run.choice("format", PixelFormat::nv12), run.choice("matrix", YuvMatrix::bt601),
          run.option_or("full_range", false), run.choice("order", ChannelOrder::rgb)};
}

// A dense frame is given in one piece, and any other as its planes.
Planes source(CaseRun& run, PixelFormat format) {
  if (run.placement() == Placement::dense) return run.input("src");
  std::vector<MutableImageView> views;
  for (const Pixels& plane : taken_apart(run.host_input("src"), format))
    views.push_back(run.place(plane));
  return planes_of(views);
}

void check_rgb_to_yuv(CaseRun& run) {
  const YuvOptions options = yuv_options(run);
  const ImageView src = run.input("src");
  if (run.placement() == Placement::dense) {
    run.expect_output(rgb_to_yuv(src, run.output(), options, run.context()));
    return;
  }
  std::list<PlacedImage> placed;
  std::vector<MutableImageView> views;
  Pixels whole = run.blank_output().pixels;
  for (const Pixels& plane : taken_apart(whole, options.format))
    views.push_back(placed.emplace_back(plane, run.device(), run.placement()).view());
  const Status status = rgb_to_yuv(src, planes_of(views), options, run.context());
  int64_t next = 0;
  for (const PlacedImage& plane : placed) {
    const Pixels written = plane.read_back();
    for (const uint8_t value : written.bytes()) whole.set(next++, value);
  }
  run.expect_output(status, whole);
}

PreprocessOptions preprocess_options(CaseRun& run) {
  PreprocessOptions options;
  options.format = run.choice("format", options.format);
  options.order = run.choice("order", options.order);
  options.fit = run.choice("fit", options.fit);
  options.shorter_side = run.option_or("shorter_side", 0);
  options.interpolation = run.choice("interpolation", options.interpolation);
  options.antialias = run.option_or("antialias", false);
  options.pad_value = run.numbers_or("pad_value", 0);
  options.scale = run.numbers_or("scale", 1);
  options.mean = run.numbers_or("mean", 0);
  options.std = run.numbers_or("std", 1);
  options.matrix = run.choice("matrix", options.matrix);
  options.full_range = run.option_or("full_range", false);
  return options;
}

void check_preprocess(CaseRun& run) {
  const PreprocessOptions options = preprocess_options(run);
  std::vector<Rect> regions;
  for (const auto& [x, y, width, height] :
       run.option_or("regions", std::vector<std::array<int, 4>>()))
    regions.push_back({x, y, width, height});
  const TensorShape shape(std::max<size_t>(regions.size(), 1),
                          options.order == PreprocessOrder::gray ? 1 : 3,
                          run.option("height").get<int>(), run.option("width").get<int>());
  const TensorOrder layout = run.choice("layout", TensorOrder::channels_first);
  const Pixels like = run.blank_output().pixels;
  run.check_dtype(like.type());
  const Pixels blank = Pixels::filled(like.type(), storage_shape(shape, layout), like[0]);
  const PlacedImage storage(blank, run.device(), run.placement());
  const MutableTensorView dst = as_tensor(storage.view(), shape, layout);
  const Planes src = source(run, options.format);
  const Status status = regions.empty() ? preprocess(src, dst, options, run.context())
                                        : preprocess(src, regions, dst, options, run.context());
  // A refused case has no array of the output's shape.
  const bool is_untouched = run.is_refused() && storage.read_back().bytes() == blank.bytes();
  run.expect_output(status, is_untouched ? like : storage.read_back());
}

}  // namespace

bool check_frames(CaseRun& run) {
  if (run.op() == "yuv_to_rgb") {
    const YuvOptions options = yuv_options(run);
    const Planes src = source(run, options.format);
    run.expect_output(yuv_to_rgb(src, run.output(), options, run.context()));
  }
  if (run.op() == "rgb_to_yuv") check_rgb_to_yuv(run);
  if (run.op() == "preprocess") check_preprocess(run);
  return run.op() == "yuv_to_rgb" || run.op() == "rgb_to_yuv" || run.op() == "preprocess";
}

}  // namespace sylvite::test
