// The fast paths of flip, transpose, rotate and pad.
#pragma once

#include <array>

#include "kernel_tables.h"
#include "ops/move_limits.h"
#include "ops/warp_rules.h"
#include "paths/paths.h"

namespace sylvite::detail {

struct MoveCall {
  const ImageView& src;
  const Motion& motion;

  int pixel_bytes() const { return static_cast<int>(src.channels()) * size_of(src.type()); }
  bool fills_vector(int64_t pixels) const {
    return src.device().is_cuda() || pixels >= least_moved_pixels(pixel_bytes());
  }
};

struct MovePath {
  const char* name;
  Move kernel;
  bool (*serves)(const MoveCall&);
};

inline bool keeps_rows(const MoveCall& call) {
  const PadOptions& padding = call.motion.padding;
  return !call.motion.transposes && !call.motion.reverses_x && !call.src.empty() &&
         (padding.border == Border::constant || padding.left + padding.right <= kMostMarginPixels);
}

inline bool reverses_rows(const MoveCall& call) {
  return !call.motion.transposes && call.motion.reverses_x && call.fills_vector(call.src.width());
}

inline bool transposes_blocks(const MoveCall& call) {
  return call.motion.transposes && call.fills_vector(std::min(call.src.width(), call.src.height()));
}

constexpr std::array<MovePath, 3> kMovePaths = {
    {{"move/whole_rows", Move::padded, keeps_rows},
     {"move/reversed_rows", Move::reversed, reverses_rows},
     {"move/transposed_blocks", Move::transposed, transposes_blocks}}};

}  // namespace sylvite::detail
