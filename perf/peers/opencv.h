#pragma once

#include <sylvite/sylvite.h>

#include <map>
#include <opencv2/core.hpp>

#include "case.h"

namespace sylvite::perf {

// The same memory, not a copy.
inline cv::Mat mat_of(const ImageView& view) {
  static const std::map<Type, int> kDepths = {
      {Type::u8, CV_8U},   {Type::s8, CV_8S},   {Type::u16, CV_16U}, {Type::s16, CV_16S},
      {Type::s32, CV_32S}, {Type::f32, CV_32F}, {Type::f64, CV_64F}, {Type::f16, CV_16F}};
  if (view.empty()) return {};
  return {static_cast<int>(view.height()), static_cast<int>(view.width()),
          CV_MAKETYPE(kDepths.at(view.type()), static_cast<int>(view.channels())),
          const_cast<void*>(view.data()), static_cast<size_t>(view.row_bytes())};
}

// Adds the peer, unless OpenCV answers that it has no such call for these types.
void add_opencv(Workload& workload, const std::function<void()>& call,
                const std::function<void()>& check);

}  // namespace sylvite::perf
