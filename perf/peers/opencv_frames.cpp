// Colour conversions, and preprocess as a chain of calls with every buffer made beforehand.
#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"
#include "support/frame.h"

namespace sylvite::perf {
namespace {

int code_from(PixelFormat format, ChannelOrder order) {
  using namespace cv;
  constexpr std::array<std::array<int, 4>, 5> kCodes = {
      {{COLOR_YUV2RGB_NV12, COLOR_YUV2BGR_NV12, COLOR_YUV2RGBA_NV12, COLOR_YUV2BGRA_NV12},
       {COLOR_YUV2RGB_NV21, COLOR_YUV2BGR_NV21, COLOR_YUV2RGBA_NV21, COLOR_YUV2BGRA_NV21},
       {COLOR_YUV2RGB_I420, COLOR_YUV2BGR_I420, COLOR_YUV2RGBA_I420, COLOR_YUV2BGRA_I420},
       {COLOR_YUV2RGB_YUYV, COLOR_YUV2BGR_YUYV, COLOR_YUV2RGBA_YUYV, COLOR_YUV2BGRA_YUYV},
       {COLOR_YUV2RGB_UYVY, COLOR_YUV2BGR_UYVY, COLOR_YUV2RGBA_UYVY, COLOR_YUV2BGRA_UYVY}}};
  return kCodes[static_cast<int>(format)][static_cast<int>(order)];
}

// Of the three formats it writes only I420, and takes one pixel's chroma for the mean of four.
void add_colour(Workload& workload, const ColourCall& call) {
  if (!call.makes_rgb && call.options.format != PixelFormat::i420) return;
  constexpr std::array kToI420 = {cv::COLOR_RGB2YUV_I420, cv::COLOR_BGR2YUV_I420,
                                  cv::COLOR_RGBA2YUV_I420, cv::COLOR_BGRA2YUV_I420};
  const int code = call.makes_rgb ? code_from(call.options.format, call.options.order)
                                  : kToI420[static_cast<int>(call.options.order)];
  const ImageView theirs = workload.allocate_like(call.ours);
  add_opencv(
      workload, [=, src = mat_of(call.src), dst = mat_of(theirs)] { cv::cvtColor(src, dst, code); },
      [=] { require_alike(call.ours, theirs, call.makes_rgb ? 1 : kPickLevels); });
}

// Resizes the part of a region that shows onto a canvas whose padding is there already.
struct Item {
  cv::Mat part, canvas, inside;
};

Item item_of(const cv::Mat& colours, const Rect& region, int side,
             const PreprocessOptions& options) {
  const Rect placed =
      preprocess_placement(region.width, region.height, side, side, options).value();
  const auto rect_of = [](const Rect& r) {
    return cv::Rect(static_cast<int>(r.x), static_cast<int>(r.y), static_cast<int>(r.width),
                    static_cast<int>(r.height));
  };
  const cv::Rect all = rect_of(placed), shown = all & cv::Rect(0, 0, side, side);
  const cv::Mat source = colours(rect_of(region));
  const auto across = [&](int x) {
    return cvRound(static_cast<double>(x - all.x) * source.cols / all.width);
  };
  const auto down = [&](int y) {
    return cvRound(static_cast<double>(y - all.y) * source.rows / all.height);
  };
  const cv::Mat canvas(side, side, colours.type(), cv::Scalar::all(options.pad_value[0]));
  return {source(cv::Range(down(shown.y), down(shown.br().y)),
                 cv::Range(across(shown.x), across(shown.br().x))),
          canvas, canvas(shown)};
}

// Its nearest thing to antialiasing is INTER_AREA, and a crop starts on a whole pixel.
void add_preprocess(Workload& workload, const PreprocessCall& call) {
  const PreprocessOptions& options = call.options;
  const bool is_yuv = test::is_yuv(options.format);
  const bool swaps = options.format == PixelFormat::bgr || options.format == PixelFormat::bgra;
  const cv::Mat frame = mat_of(call.frame);
  const cv::Mat colours =
      is_yuv ? cv::Mat(test::is_planar(options.format) ? frame.rows / 3 * 2 : frame.rows,
                       frame.cols, CV_8UC3)
             : frame;
  const auto side = static_cast<int>(call.ours.shape().width());
  std::vector<Item> items;
  items.reserve(call.regions.size());
  for (const Rect& region : call.regions) items.push_back(item_of(colours, region, side, options));
  const ImageView theirs = workload.allocate_like(call.ours.storage());
  const auto run = [=, dst = mat_of(theirs), planes = std::vector<cv::Mat>()]() mutable {
    if (is_yuv) cv::cvtColor(frame, colours, code_from(options.format, ChannelOrder::rgb));
    int row = 0;
    for (const Item& item : items) {
      cv::resize(item.part, item.inside, item.inside.size(), 0, 0,
                 options.antialias ? cv::INTER_AREA : cv::INTER_LINEAR);
      cv::split(item.canvas, planes);
      for (int i = 0; i < 3; ++i, row += side) {
        planes[swaps ? 2 - i : i].convertTo(dst.rowRange(row, row + side), dst.type(),
                                            options.scale[i] / options.std[i],
                                            -options.mean[i] / options.std[i]);
      }
    }
  };
  const double levels = options.fit == Fit::crop || options.antialias ? kPickLevels : kBlendLevels;
  add_opencv(workload, run, [=] {
    require_close(call.ours.storage(), theirs, levels * options.scale[0] / options.std[1], 0.05);
  });
}

const PeerFor<ColourCall> kColour(add_colour);
const PeerFor<PreprocessCall> kPreprocess(add_preprocess);

}  // namespace
}  // namespace sylvite::perf
