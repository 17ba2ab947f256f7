// The least and the greatest of a window, and the ops that are made of those.
//
//   Types      u8, u16, s16, f32, f64
//   Channels   1 to 4
//   Windows    a rectangle of up to 4095 a side (f64: 2047), or an element's nonzero cells
//
// A window is anchored at (width / 2, height / 2), and is not flipped. What lies outside the image
// never wins, and a NaN always does. dst is like src, and must not overlap it.
#pragma once

#include <optional>

#include "sylvite/filters.h"

namespace sylvite {

// Give one of the two.
struct ElementOptions {
  WindowSize size = 0;
  std::optional<ImageView> element = {};  // u8, 1x1 to 31x31, in host memory.
};

Status erode(const ImageView& src, const MutableImageView& dst, const ElementOptions& options,
             const Context& context = {});
Status dilate(const ImageView& src, const MutableImageView& dst, const ElementOptions& options,
              const Context& context = {});

enum class MorphologyOp {
  open,       // erode, and then dilate by the window flipped, so that no shape moves.
  close,      // The other way round.
  gradient,   // dilate - erode
  top_hat,    // src - open
  black_hat,  // close - src
};

struct MorphologyOptions {
  MorphologyOp op = MorphologyOp::open;
  WindowSize size = 0;
  std::optional<ImageView> element = {};
};

// It keeps an image between its steps: on a CPU one that it allocates, and on CUDA in scratch.
Status morphology(const ImageView& src, const MutableImageView& dst,
                  const MorphologyOptions& options, const Context& context = {});

}  // namespace sylvite
