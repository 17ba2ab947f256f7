// From u8 frames to a network's input, with no image in between: crops, resizes, converts the
// colours, pads, and stores (v * scale - mean) / std.
//
//   Frames     any PixelFormat, and any sizes but empty ones
//   dst        f32, f16, u8 or s8; channels first or last; an item for each frame or region
//
// On CUDA, up to 48 items are one launch on the context's stream, which needs no scratch, does not
// wait, and may be captured in a graph.
#pragma once

#include <cstddef>
#include <type_traits>

#include "sylvite/numbers.h"
#include "sylvite/remap.h"
#include "sylvite/tensor.h"
#include "sylvite/yuv.h"

namespace sylvite {

// Items that someone else owns, such as those of a std::vector or a std::array.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  constexpr Span(const T* first, size_t count) : first_(first), count_(count) {}
  template <class Container, class = std::enable_if_t<std::is_same_v<
                                 decltype(std::declval<const Container&>().data()), const T*>>>
  constexpr Span(const Container& items) : Span(items.data(), items.size()) {}

  constexpr size_t size() const { return count_; }
  constexpr const T& operator[](size_t index) const { return first_[index]; }

 private:
  const T* first_ = nullptr;
  size_t count_ = 0;
};

enum class PreprocessOrder { rgb, bgr, gray };

enum class Fit {
  stretch,    // To the size.
  letterbox,  // All of the frame, centred in pad_value, as Ultralytics does.
  crop,       // The centre of the frame, as torchvision's Resize and CenterCrop do.
};

// Numbers are for the channels of dst, in their order.
struct PreprocessOptions {
  PixelFormat format = PixelFormat::rgb;
  PreprocessOrder order = PreprocessOrder::rgb;
  Fit fit = Fit::stretch;
  Integer shorter_side = 0;  // What crop resizes it to; 0 for just enough to cover the item.
  Interpolation interpolation = Interpolation::bilinear;
  bool antialias = false;
  Numbers pad_value = 0;  // From 0 to 255, as a pixel is.
  Numbers scale = 1;
  Numbers mean = 0;
  Numbers std = 1;
  YuvMatrix matrix = YuvMatrix::bt601;
  bool full_range = false;
};

Status preprocess(const Planes& src, const MutableTensorView& dst,
                  const PreprocessOptions& options = {}, const Context& context = {});
Status preprocess(Span<Planes> src, const MutableTensorView& dst,
                  const PreprocessOptions& options = {}, const Context& context = {});
// Each region is an image of its own.
Status preprocess(const Planes& src, Span<Rect> regions, const MutableTensorView& dst,
                  const PreprocessOptions& options = {}, const Context& context = {});

// Where the whole of a frame or region of the first size is put in an item of the second, to map
// boxes back. Under crop it overhangs the item.
Result<Rect> preprocess_placement(Integer src_width, Integer src_height, Integer width,
                                  Integer height, const PreprocessOptions& options = {});

}  // namespace sylvite
