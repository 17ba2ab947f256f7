// One box blur, whose arguments have been checked.
#pragma once

#include "ops/separable_call.h"

namespace sylvite::detail {

static_assert(kMostBoxTaps <= kMostTapsByValue, "a box sends no table");

// What it takes of a workspace.
inline size_t box_bytes(const ImageView& src, const WindowSize& size) {
  SeparableTaps taps;
  const bool keeps_image = is_f32_or_f64(src.type()) && !box_taps(src.type(), size, taps) &&
                           size.rows > 1 &&
                           needs_image_between(src, WindowSide::centred(size.columns));
  return keeps_image ? Workspace::bytes_like(src) : 0;
}

inline FilterPass centred_box(const BoxBlurOptions& options) {
  return {WindowSide::centred(options.size.rows), WindowSide::centred(options.size.columns),
          options.border, options.border_value};
}

// Of an integer's mean.
enum class BoxRounding { half_even, half_away, toward_zero };

// See MeanRounding, in generators/ops/filters.h. An odd area has no ties.
inline std::array<int, 3> biases_for(BoxRounding rounding, Type type, int area) {
  if (rounding == BoxRounding::half_even) return {-1};
  const bool is_signed = type == Type::s16;
  if (rounding == BoxRounding::toward_zero) return {0, is_signed ? area - 1 : 0};
  if (is_signed && area % 2 == 0) return {0, area / 2 - 1, area / 2};
  return {area / 2};
}

inline Status run_box(Workspace& workspace, FilterPass pass, const ImageView& src,
                      const MutableImageView& dst, BoxRounding rounding = BoxRounding::half_even) {
  const Type type = src.type();
  const WindowSize size(pass.rows.length, pass.columns.length);
  if (SeparableTaps taps; box_taps(type, size, taps)) {
    taps.rows = pass.rows;
    taps.columns = pass.columns;
    if (rounding == BoxRounding::toward_zero) taps.division[0] = 0;
    return launch_separable(workspace, taps, pass.border, pass.border_value, src, dst);
  }
  pass.flips = flips_for(type);
  pass.division = biases_for(rounding, type, static_cast<int>(size.rows * size.columns));
  const auto kernel = kernels::box(type, Wide{is_wide_box(type, size)});
  if (!is_f32_or_f64(type)) return launch_filter(kernel, workspace.call(), pass, src, dst);
  return launch_down_and_across(kernels::mean_down(type), kernel, workspace, pass, src, dst);
}

}  // namespace sylvite::detail
