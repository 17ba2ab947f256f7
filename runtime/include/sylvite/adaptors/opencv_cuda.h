// Views of a cv::cuda::GpuMat, which does not record which device it is on.
#pragma once

#include <opencv2/core/cuda.hpp>

#include "sylvite/adaptors/opencv.h"

namespace sylvite {

inline Result<MutableImageView> view_of(cv::cuda::GpuMat& mat, int device = 0) {
  return detail::opencv_image(mat, Device::cuda(device));
}

inline Result<MutableImageView> view_of(cv::cuda::GpuMat&& mat, int device = 0) {
  return view_of(mat, device);
}

inline Result<ImageView> view_of(const cv::cuda::GpuMat& mat, int device = 0) {
  return detail::read_only(detail::opencv_image(mat, Device::cuda(device)));
}

}  // namespace sylvite
