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

// Of an integer's mean. For s16, `half_up` is right only for an odd area, and `down` is not
// offered.
enum class BoxRounding { half_even, half_up, down };

inline Status run_box(Workspace& workspace, FilterPass pass, const ImageView& src,
                      const MutableImageView& dst, BoxRounding rounding = BoxRounding::half_even) {
  const Type type = src.type();
  const WindowSize size(pass.rows.length, pass.columns.length);
  if (SeparableTaps taps; box_taps(type, size, taps)) {
    taps.rows = pass.rows;
    taps.columns = pass.columns;
    if (rounding == BoxRounding::down) taps.division[0] = 0;
    return launch_separable(workspace, taps, pass.border, pass.border_value, src, dst);
  }
  pass.flips = flips_for(type);
  const auto area = static_cast<int>(size.rows * size.columns);
  pass.division = {rounding == BoxRounding::half_even ? -1
                   : rounding == BoxRounding::down    ? 0
                                                      : area / 2};
  const auto kernel = kernels::box(type, Wide{is_wide_box(type, size)});
  if (!is_f32_or_f64(type)) return launch_filter(kernel, workspace.call(), pass, src, dst);
  return launch_down_and_across(kernels::mean_down(type), kernel, workspace, pass, src, dst);
}

}  // namespace sylvite::detail
