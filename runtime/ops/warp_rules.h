// What remap, the warps and the ops that only move pixels mean and refuse, in the library and in a
// pipeline.
#pragma once

#include <array>

#include "ops/descriptor.h"
#include "sylvite/geometry.h"
#include "sylvite/warp.h"

namespace sylvite::detail {

using Matrix = std::array<double, 9>;  // In row-major order.

constexpr Choice kSamplingMethods =
    choice_of<Interpolation>("interpolation", Interpolation::bicubic);

// The type of `src`, and the options.
Status check_sampling(const Argument& src, const RemapOptions& options);
Status check_matrix(const char* op, const Matrix& matrix);

inline bool is_perspective(const Matrix& matrix) {
  return matrix[6] != 0 || matrix[7] != 0 || matrix[8] != 1;
}

// Whether remap has this call in the kernels that follow a plan. The warps' kernel has the rest.
inline bool has_plan_kernels(Type type, const RemapOptions& options) {
  const Border border = options.border;
  return kU8U16F32.has(type) && options.interpolation <= Interpolation::bilinear &&
         (border == Border::constant || border == Border::replicate || border == Border::undefined);
}

// flip, transpose, rotate and pad are each a warp to the nearest pixel.
struct Motion {
  bool reverses_x = false, reverses_y = false;  // Of the source,
  bool transposes = false;                      // and then this,
  PadOptions padding = {};                      // or this.

  // From the output to a source of this size. Number is a double, or an expression of one.
  template <class Number>
  std::array<Number, 9> matrix(const Number& width, const Number& height) const {
    const auto of = [](auto value) { return Number(static_cast<double>(value)); };
    const int across = reverses_x ? -1 : 1, down = reverses_y ? -1 : 1, turns = transposes ? 1 : 0;
    return {of(across * (1 - turns)),
            of(across * turns),
            reverses_x ? width - 1 : of(-padding.left),
            of(down * turns),
            of(down * (1 - turns)),
            reverses_y ? height - 1 : of(-padding.top),
            of(0),
            of(0),
            of(1)};
  }

  ImageLayout size_from(const ImageView& src) const {
    if (transposes) return {src.height(), src.width()};
    return {src.width() + padding.left + padding.right,
            src.height() + padding.top + padding.bottom};
  }
};

Result<Motion> rotation(const char* op, const RotateOptions& options);
Result<Motion> padding(const char* op, const PadOptions& options);

}  // namespace sylvite::detail
