#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

void add_remap_with(Workload& workload, const RemapCall& call, const cv::Mat& first,
                    const cv::Mat& second, double error) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const bool bilinear = call.options.interpolation == Interpolation::bilinear;
  const auto run = [=, src = mat_of(call.src), dst = mat_of(theirs)] {
    cv::remap(src, dst, first, second, bilinear ? cv::INTER_LINEAR : cv::INTER_NEAREST,
              cv::BORDER_CONSTANT);
  };
  workload.peers.push_back({"opencv", run, [=] { require_close(call.ours, theirs, error); }});
}

// BORDER_CONSTANT also stands for `undefined`: BORDER_TRANSPARENT is no faster. A plan is up
// against float and fixed-point maps alike.
void add_remap(Workload& workload, const RemapCall& call) {
  const bool nearest = call.options.interpolation == Interpolation::nearest;
  add_remap_with(workload, call, mat_of(call.map_x), mat_of(call.map_y), nearest ? 0 : 1);
  if (!call.planned) return;
  cv::Mat whole;
  cv::Mat fraction;
  cv::convertMaps(mat_of(call.map_x), mat_of(call.map_y), whole, fraction, CV_16SC2, nearest);
  // Each coordinate moves by up to 1/64 of a pixel.
  const double span = call.src.type() == Type::u8 ? 255 : 2000;
  add_remap_with(workload, call, whole, fraction, nearest ? 0 : span / 32 + 1);
}

cv::Mat scaled(const test::Pixels& taps, double scale) {
  cv::Mat floats;
  mat_of(taps.view()).convertTo(floats, CV_32F, 1 / scale);
  return floats;
}

void add_convolve(Workload& workload, const ConvolveCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const cv::Mat src = mat_of(call.src);
  const cv::Mat dst = mat_of(theirs);
  const auto scale = static_cast<double>(call.options.scale);
  std::function<void()> run = [=, taps = scaled(call.taps, scale)] {
    cv::filter2D(src, dst, dst.depth(), taps);
  };
  if (call.across.size() > 0) {
    // Each factor sums to 1, which OpenCV's fixed-point path asks for.
    const double across_scale = cv::sum(mat_of(call.across.view()))[0];
    run = [=, across = scaled(call.across, across_scale),
           down = scaled(call.down, scale / across_scale)] {
      cv::sepFilter2D(src, dst, dst.depth(), across, down);
    };
  }
  workload.peers.push_back({"opencv", run, [=] { require_close(call.ours, theirs, 1); }});
}

void add_named_filter(Workload& workload, const NamedFilterCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [is_sobel = call.is_sobel, src = mat_of(call.src), dst = mat_of(theirs)] {
    is_sobel ? cv::Sobel(src, dst, CV_16S, 1, 0) : cv::GaussianBlur(src, dst, {5, 5}, 0);
  };
  workload.peers.push_back({"opencv", run, [=] { require_close(call.ours, theirs, 1); }});
}

const PeerFor<NamedFilterCall> kNamedFilter(add_named_filter);
const PeerFor<RemapCall> kRemap(add_remap);
const PeerFor<ConvolveCall> kConvolve(add_convolve);

}  // namespace
}  // namespace sylvite::perf
