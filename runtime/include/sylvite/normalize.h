// Scales an image by its norm, or stretches its range. The statistics are over all channels.
//
//   Types      u8, s8, u16, s16, s32, f32, f64; dst is src's type, u8 or f32
//   Channels   1 to 4
//   Mask       optional: u8, one channel; dst keeps its values where the mask is 0
//
// dst may be src itself. On CUDA, normalize() uses scratch, and neither waits nor visits the host.
// docs/ops.md gives the accuracy.
#pragma once

#include <optional>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

enum class NormalizeBy {
  // x * alpha / norm, or 0 if the norm is 0.
  inf,
  l1,
  l2,
  // The least and greatest values become the lesser and greater of alpha and beta.
  min_max,
};

struct NormalizeOptions {
  NormalizeBy norm = NormalizeBy::l2;
  double alpha = 1;  // Each from -1e150 to 1e150.
  double beta = 0;
  std::optional<ImageView> mask = {};
};

Status normalize(const ImageView& src, const MutableImageView& dst,
                 const NormalizeOptions& options = {}, const Context& context = {});

}  // namespace sylvite
