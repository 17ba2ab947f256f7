// Counts of an image's values, and what follows from them.
#pragma once

#include <optional>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

struct HistogramOptions {
  Integer bins = 256;  // 1 to 65,536.
  // By default, an integer type's least value and one past its greatest. f32 needs both.
  std::optional<double> low = {}, high = {};
  std::optional<ImageView> mask = {};  // One channel of u8. Pixels where it is 0 are left out.
};

// Of u8, u16, s16 or f32, with 1 to 4 channels. A value v in [low, high) counts in the bin
// floor((v - low) * bins / (high - low)). dst is dense, on the source's device, and of any shape
// that has a u32 for each channel of each bin.
Status histogram(const ImageView& src, const MutableImageView& dst,
                 const HistogramOptions& options = {}, const Context& context = {});

// Of one channel of u8 or u16: the least level that has the most variance between the pixels up to
// it and those above it, for threshold(). A flat image gives its value. On CUDA it waits.
Result<int64_t> otsu_level(const ImageView& src, const Context& context = {});
// The same, as one f64 on the source's device. It does not wait.
Status otsu_level_into(const ImageView& src, const MutableImageView& out,
                       const Context& context = {});

// Of one channel of u8: spreads the values evenly from 0 to 255. A flat image is kept. dst may be
// src.
Status equalize(const ImageView& src, const MutableImageView& dst, const Context& context = {});

}  // namespace sylvite
