#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

// OpenCV has no undefined border, so each call gives the one that our kernel then uses.
int border_of(Border border, int for_undefined) {
  return std::array<int, 4>{cv::BORDER_CONSTANT, cv::BORDER_REPLICATE, cv::BORDER_REFLECT_101,
                            for_undefined}[static_cast<int>(border)];
}

void add_remap_with(Workload& workload, const RemapCall& call, const cv::Mat& first,
                    const cv::Mat& second, double error) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const bool bilinear = call.options.interpolation == Interpolation::bilinear;
  const auto run = [=, src = mat_of(call.src), dst = mat_of(theirs)] {
    cv::remap(src, dst, first, second, bilinear ? cv::INTER_LINEAR : cv::INTER_NEAREST,
              border_of(call.options.border, cv::BORDER_CONSTANT));
  };
  add_opencv(workload, run, [=] { require_close(call.ours, theirs, error); });
}

// BORDER_TRANSPARENT is no faster than BORDER_CONSTANT. A plan is up against float and fixed-point
// maps alike.
void add_remap(Workload& workload, const RemapCall& call) {
  const bool nearest = call.options.interpolation == Interpolation::nearest;
  if (call.options.interpolation == Interpolation::floor) return;
  // In fixed point, which two channels always use, each coordinate moves by up to 1/64 of a pixel.
  const double coarse = nearest ? 0 : span_of(call.src.type()) / 32 + 1;
  const double fine = nearest ? 0 : 1;
  add_remap_with(workload, call, mat_of(call.map_x), mat_of(call.map_y),
                 call.src.channels() == 2 ? coarse : fine);
  if (!call.planned) return;
  cv::Mat whole;
  cv::Mat fraction;
  cv::convertMaps(mat_of(call.map_x), mat_of(call.map_y), whole, fraction, CV_16SC2, nearest);
  add_remap_with(workload, call, whole, fraction, coarse);
}

cv::Mat scaled(const test::Pixels& taps, double scale) {
  cv::Mat floats;
  mat_of(taps.view()).convertTo(floats, CV_32F, 1 / scale);
  return floats;
}

// Whole-number taps are only near the bell that OpenCV samples.
double gaussian_error(const ConvolveCall& call) {
  const auto [width, height, channels] = call.taps.shape();
  const cv::Mat bell = cv::getGaussianKernel(static_cast<int>(height), call.sigma, CV_32F) *
                       cv::getGaussianKernel(static_cast<int>(width), call.sigma, CV_32F).t();
  const cv::Mat taps = scaled(call.taps, static_cast<double>(call.options.scale));
  return 2 + cv::norm(bell, taps, cv::NORM_L1) * span_of(call.src.type()) / 2;
}

// The function that has the filter's name, where there is one, and the general one for its taps.
void add_convolve(Workload& workload, const ConvolveCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const cv::Mat src = mat_of(call.src);
  const cv::Mat dst = mat_of(theirs);
  const int depth = dst.depth();
  const int border = border_of(call.options.border, cv::BORDER_REPLICATE);
  const cv::Size size = mat_of(call.taps.view()).size();
  const cv::Point centre(-1, -1);
  const auto scale = static_cast<double>(call.options.scale);
  const auto add = [&](const std::function<void()>& run, double error = 1) {
    add_opencv(workload, run, [=] { require_close(call.ours, theirs, error); });
  };
  if (call.across.size() == 0) {
    return add([=, taps = scaled(call.taps, scale)] {
      cv::filter2D(src, dst, depth, taps, centre, 0, border);
    });
  }
  if (call.filter == Filter::box) {  // blur() is this, for an output of the source's type.
    return add([=] { cv::boxFilter(src, dst, depth, size, centre, true, border); });
  }
  if (call.filter == Filter::sobel) {
    const int along_x = call.across[0] < 0 ? 1 : 0;
    return add([=] { cv::Sobel(src, dst, depth, along_x, 1 - along_x, size.width, 1, 0, border); });
  }
  if (call.filter == Filter::gaussian && depth == src.depth()) {
    add([=, sigma = call.sigma] { cv::GaussianBlur(src, dst, size, sigma, sigma, border); },
        gaussian_error(call));
  }
  // Each factor sums to 1, which OpenCV's fixed-point path asks for.
  const double across_scale = cv::sum(mat_of(call.across.view()))[0];
  add([=, across = scaled(call.across, across_scale),
       down = scaled(call.down, scale / across_scale)] {
    cv::sepFilter2D(src, dst, depth, across, down, centre, 0, border);
  });
}

void add_named_filter(Workload& workload, const NamedFilterCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [is_sobel = call.is_sobel, src = mat_of(call.src), dst = mat_of(theirs)] {
    is_sobel ? cv::Sobel(src, dst, CV_16S, 1, 0) : cv::GaussianBlur(src, dst, {5, 5}, 0);
  };
  add_opencv(workload, run, [=] { require_close(call.ours, theirs, 1); });
}

const PeerFor<NamedFilterCall> kNamedFilter(add_named_filter);
const PeerFor<RemapCall> kRemap(add_remap);
const PeerFor<ConvolveCall> kConvolve(add_convolve);

}  // namespace
}  // namespace sylvite::perf
