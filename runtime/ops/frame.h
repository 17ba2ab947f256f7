// A frame of any PixelFormat, checked and taken apart into its planes.
#pragma once

#include <array>

#include "core/checks.h"
#include "ops/descriptor.h"
#include "sylvite/yuv.h"

namespace sylvite::detail {

constexpr Choice kYuvFormats = choice_of<PixelFormat>("format", PixelFormat::uyvy);
constexpr Choice kPlanarFormats = choice_of<PixelFormat>("format", PixelFormat::i420);

struct FormatLayout {
  int planes;
  int channels;     // Of the first plane.
  int chroma_step;  // The elements from one sample to the next: of chroma, or else of a pixel.
  std::array<int, 3> offsets;  // Of Y, U and V, or R, G and B, within those.
  bool is_yuv;
};

// `format` must be one of the enum's values.
const FormatLayout& layout_of(PixelFormat format);

struct Frame {
  std::array<ImageView, 3> planes;  // One that it lacks repeats the one before.

  const ImageView& first() const { return planes[0]; }
  Status check_apart_from(const Argument& other, const char* name, bool is_written) const;
};

// Its planes have passed check_view().
Result<Frame> frame_of(const char* op, const char* name, const Planes& given, PixelFormat format);

inline ImageLayout chroma_size(const ImageView& luma) {
  return {(luma.width() + 1) / 2, (luma.height() + 1) / 2};
}

}  // namespace sylvite::detail
