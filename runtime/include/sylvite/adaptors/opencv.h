// Views of a cv::Mat, or of a region of one. The Mat must outlive the view, and an output must have
// its size and type already.
#pragma once

#include <opencv2/core.hpp>

#include "sylvite/adaptors/strided.h"

namespace sylvite {
namespace detail {

template <class Mat>
Result<MutableImageView> opencv_image(const Mat& mat, Device device) {
  Type type = Type::u8;
  switch (mat.depth()) {
    case CV_8U: break;
    case CV_8S: type = Type::s8; break;
    case CV_16U: type = Type::u16; break;
    case CV_16S: type = Type::s16; break;
    case CV_32S: type = Type::s32; break;
    case CV_16F: type = Type::f16; break;
    case CV_32F: type = Type::f32; break;
    case CV_64F: type = Type::f64; break;
#if CV_VERSION_MAJOR >= 5
    case CV_Bool: break;
    case CV_32U: type = Type::u32; break;
#endif
    default:
      return Status(StatusCode::unsupported, "view_of: Sylvite has no type for this Mat's depth");
  }
  return image(static_cast<void*>(mat.data), type,
               {mat.cols, mat.rows, mat.channels(),
                mat.rows > 1 ? mat.step1() * mat.elemSize1() : 0, device});
}

}  // namespace detail

// A temporary such as frame(rect) is writable too, as it is in OpenCV.
inline Result<MutableImageView> view_of(cv::Mat&& mat) {
  if (mat.dims > 2)
    return Status(StatusCode::unsupported, "view_of: the Mat has more than two dimensions");
  return detail::opencv_image(mat, Device::cpu());
}

inline Result<MutableImageView> view_of(cv::Mat& mat) {
  return view_of(cv::Mat(mat));
}

inline Result<ImageView> view_of(const cv::Mat& mat) {
  return detail::read_only(view_of(cv::Mat(mat)));
}

}  // namespace sylvite
