// The filters, morphology and histograms.
#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

using Op = test::FilterOp;

// calcHist() counts one channel at a time, into f32, and has no s16.
void add_histogram(Workload& workload, const FilterCall& call) {
  const cv::Mat src = mat_of(call.src);
  const auto bins = static_cast<int>(call.job.counting.bins);
  const auto low = static_cast<float>(call.job.counting.low.value_or(0));
  const auto high =
      static_cast<float>(call.job.counting.high.value_or(test::highest(call.src.type()) + 1));
  const auto lines = std::make_shared<std::vector<cv::Mat>>(src.channels());
  const auto run = [=] {
    const std::array range = {low, high};
    const float* ranges = range.data();
    for (int channel = 0; channel < src.channels(); ++channel)
      cv::calcHist(&src, 1, &channel, cv::noArray(), lines->at(channel), 1, &bins, &ranges);
  };
  add_opencv(workload, run, [=] {
    const test::Pixels ours = download(call.ours);
    for (int i = 0; i < ours.size(); ++i)
      require_close(ours[i], lines->at(i % src.channels()).at<float>(i / src.channels()), 1e-3, 3);
  });
}

void run_filter(const test::FilterJob& job, const cv::Mat& src, const cv::Mat& dst,
                const cv::Mat& element) {
  const auto side = static_cast<int>(job.size.rows);
  switch (job.op) {
    case Op::gaussian_blur: return cv::GaussianBlur(src, dst, {side, side}, job.sigma.rows);
    case Op::box_blur: return cv::blur(src, dst, {side, side});
    case Op::sobel: return cv::Sobel(src, dst, dst.depth(), job.dx, job.dy, side);
    case Op::scharr: return cv::Scharr(src, dst, dst.depth(), job.dx, job.dy);
    case Op::laplacian: return cv::Laplacian(src, dst, dst.depth(), side);
    case Op::convolve_separable:
      return cv::sepFilter2D(src, dst, dst.depth(), job.row_taps, job.column_taps);
    case Op::erode: return cv::erode(src, dst, element);
    case Op::dilate: return cv::dilate(src, dst, element);
    case Op::morphology: return cv::morphologyEx(src, dst, cv::MORPH_OPEN, element);
    case Op::median_blur: return cv::medianBlur(src, dst, side);
    case Op::adaptive_threshold:
      return cv::adaptiveThreshold(src, dst, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY,
                                   side, job.offset);
    default: return cv::equalizeHist(src, dst);
  }
}

void add_filter(Workload& workload, const FilterCall& call) {
  const test::FilterJob& job = call.job;
  if (job.op == Op::histogram) return add_histogram(workload, call);
  const ImageView theirs = workload.allocate_like(call.ours);
  cv::Mat element =
      cv::Mat::ones(static_cast<int>(job.size.rows), static_cast<int>(job.size.rows), CV_8U);
  std::copy(job.cells.begin(), job.cells.end(), element.data);
  // Its u16 Gaussian has taps of 16 bits, and its mean of u8 may be 1 out, which tips a threshold.
  const double gain =
      job.op >= Op::sobel && job.op <= Op::laplacian ? std::pow(4, job.size.rows + 1) * 1e-6 : 2e-4;
  add_opencv(
      workload,
      [=, src = mat_of(call.src), dst = mat_of(theirs)] { run_filter(job, src, dst, element); },
      [=] {
        require_close(call.ours, theirs, 1 + gain * span_of(call.src.type()),
                      job.op == Op::adaptive_threshold ? 0.02 : 0);
      });
}

const PeerFor<FilterCall> kFilter(add_filter);

}  // namespace
}  // namespace sylvite::perf
