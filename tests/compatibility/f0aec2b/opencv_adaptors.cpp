#include <sylvite/adaptors/opencv.h>
#include <sylvite/adaptors/opencv_cuda.h>
#include <sylvite/sylvite.h>

#include "check.h"

namespace sv = sylvite;

int main() {
  cv::Mat mat(2, 3, CV_8UC3, cv::Scalar(1, 2, 3));
  const sv::MutableImageView whole = sv::view_of(mat).value();
  const sv::MutableImageView part = sv::view_of(mat(cv::Rect(1, 0, 2, 2))).value();
  const sv::ImageView read = sv::view_of(std::as_const(mat)).value();
  CHECK(whole.data() == mat.data && read.channels() == 3 && sv::sum(part).value()[2] == 12);

  cv::cuda::GpuMat gpu(2, 3, CV_8UC3, mat.data, 9);  // Never read.
  const sv::MutableImageView first = sv::view_of(gpu).value();
  const sv::MutableImageView second = sv::view_of(cv::cuda::GpuMat(gpu), 1).value();
  const sv::ImageView third = sv::view_of(std::as_const(gpu), 2).value();
  CHECK(first.device() == sv::Device::cuda() && second.device().index == 1 &&
        third.device().index == 2);
  return failures;
}
