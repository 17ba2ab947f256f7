// Between a camera's or a codec's YUV and RGB, all u8.
//
// A chroma sample stands for all of its pixels. On CUDA, yuv_to_rgb is one launch on the context's
// stream and rgb_to_yuv is two. Neither needs scratch or waits.
#pragma once

#include <array>
#include <cstddef>

#include "sylvite/context.h"
#include "sylvite/image.h"
#include "sylvite/pointwise.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

// As planes, chroma has half the width and height of Y, rounded up. As one view, sizes are even.
enum class PixelFormat {
  nv12,  // Y, and a plane of (U, V) pairs. As one view: one channel, half as high again.
  nv21,  // The same, with (V, U).
  i420,  // Y, U and V. As one view: as for nv12, with no padding between rows.
  yuyv,  // One view of two channels: (Y, U) and (Y, V) in turn.
  uyvy,  // The same, with (U, Y) and (V, Y).
  rgb,   // These are only for preprocess().
  bgr,
  rgba,
  bgra,
  gray,
};

enum class YuvMatrix { bt601, bt709 };

// A frame: one view, or one for each plane with a pitch of its own.
template <class View>
class BasicPlanes {
 public:
  BasicPlanes(const View& whole = {}) : views_{whole}, count_(1) {}
  template <class Owner,
            class = std::enable_if_t<std::is_same_v<std::remove_const_t<Owner>, Image>>>
  BasicPlanes(Owner& whole) : BasicPlanes(View(whole.view())) {}
  BasicPlanes(const View& y, const View& pairs) : views_{y, pairs}, count_(2) {}
  BasicPlanes(const View& y, const View& u, const View& v) : views_{y, u, v}, count_(3) {}
  // Planes to write also serve wherever some are read.
  template <class Other, class = std::enable_if_t<std::is_base_of_v<View, Other>>>
  BasicPlanes(const BasicPlanes<Other>& other)
      : views_{other[0], other[1], other[2]}, count_(other.size()) {}

  int size() const { return count_; }
  const View& operator[](int index) const { return views_[static_cast<size_t>(index)]; }

 private:
  std::array<View, 3> views_;
  int count_;
};

using Planes = BasicPlanes<ImageView>;
using MutablePlanes = BasicPlanes<MutableImageView>;

struct YuvOptions {
  PixelFormat format = PixelFormat::nv12;
  YuvMatrix matrix = YuvMatrix::bt601;
  bool full_range = false;  // Otherwise Y runs from 16 to 235, and chroma from 16 to 240.
  ChannelOrder order = ChannelOrder::rgb;  // Alpha is written as 255, and is never read.
};

Status yuv_to_rgb(const Planes& src, const MutableImageView& dst, const YuvOptions& options,
                  const Context& context = {});
// To nv12, nv21 or i420. A chroma sample is the mean of its pixels'.
Status rgb_to_yuv(const ImageView& src, const MutablePlanes& dst, const YuvOptions& options,
                  const Context& context = {});

}  // namespace sylvite
