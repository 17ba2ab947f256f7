// An OpenCV program with one step moved over: the filter, on a region, with no copy.
#include <sylvite/adaptors/opencv.h>
#include <sylvite/sylvite.h>

#include <cstdio>
#include <opencv2/imgproc.hpp>

namespace sv = sylvite;

int main() try {
  cv::Mat frame(480, 640, CV_8UC3);
  cv::randu(frame, 0, 256);
  const cv::Mat region = frame(cv::Rect(100, 50, 320, 240));
  const cv::Mat taps = cv::Mat::ones(3, 3, CV_16S);

  cv::Mat before;
  cv::blur(region, before, {3, 3}, {-1, -1}, cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);

  cv::Mat after(region.size(), region.type());
  const sv::Status status = sv::convolve(sv::view_of(region).value(), sv::view_of(taps).value(),
                                         sv::view_of(after).value(),
                                         {.scale = 9, .rounding = sv::Rounding::nearest_even});
  if (!status) throw std::runtime_error(status.message());
  std::printf("the two differ by at most %g\n", cv::norm(before, after, cv::NORM_INF));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
