#pragma once

#include "generators/pipeline/image.h"
#include "generators/pipeline/resample.h"
#include "sylvite/yuv.h"

namespace sylvite::gen {

// Both are booleans.
struct YuvStandard {
  Expr is_bt709, is_full_range;
};

// From fine (Y, U, V) to fine (R, G, B), which are not yet clipped, plus `offset`.
Pixelwise::Pixel fine_rgb(const Pixelwise::Pixel& yuv, const YuvStandard& standard, int offset = 0);

// `planes` are those of the format.
Image yuv_to_rgb(const std::vector<Image>& planes, PixelFormat format, const YuvStandard& standard,
                 ChannelOrder order);
// Y, and then one plane of pairs or two of one channel, each of `chroma_size`.
std::vector<Image> rgb_to_yuv(const Image& src, const Expr& is_blue_first,
                              const Extent& chroma_size, bool has_pairs, const Expr& is_v_first,
                              const YuvStandard& standard);

}  // namespace sylvite::gen
