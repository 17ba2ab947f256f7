// Resamples an image to the size of dst.
//
//   Types      u8, u16, s16, f32; dst has src's type and channels
//   Channels   1 to 4
//   Sizes      any but empty ones
//
// On CUDA, a resize is one launch on the context's stream, and does not wait. docs/ops.md says
// which library each method agrees with, and which extreme ratios take two passes through scratch.
#pragma once

#include <array>

#include "sylvite/context.h"
#include "sylvite/image.h"
#include "sylvite/remap.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

struct ResizeOptions {
  Interpolation interpolation = Interpolation::bilinear;
  bool antialias = false;  // Whether bilinear and bicubic widen to cover what they shrink.
};

Status resize(const ImageView& src, const MutableImageView& dst, const ResizeOptions& options = {},
              const Context& context = {});

// The weights for one pair of sizes, for many frames. It gives the same bits as resize(), and
// threads may share it. On CUDA, making one waits for the stream.
class Resize {
 public:
  // Only the type, shape and device of `src` matter: its pointer may be null.
  static Result<Resize> plan(const ImageView& src, Integer width, Integer height,
                             const ResizeOptions& options = {}, const Context& context = {});

  // Both may have any pitch.
  Status run(const ImageView& src, const MutableImageView& dst, const Context& context = {}) const;

  Type output_type() const { return dst_.type(); }
  // With no padding, on the source's device.
  ImageLayout output_layout() const { return dst_.layout(); }

 private:
  Resize() = default;

  ImageView src_, dst_;
  ResizeOptions options_;
  std::array<Image, 2> weights_;
};

}  // namespace sylvite
