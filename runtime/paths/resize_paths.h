// resize and preprocess have one definition and two schedules. The tiles are listed as a path, so
// that tests compare their bits with those of the schedule that a GPU shares.
#pragma once

#include "core/kernel.h"
#include "ops/resize_axis.h"
#include "paths/paths.h"

namespace sylvite::detail {

constexpr const char* kResizeTiles = "resize/tiles";

inline bool takes_tiles(const Kernel& tiles, Device device, const ResizeAxis& across,
                        const ResizeAxis& down, int64_t elements_in_pixel) {
  return is_built(tiles, device) && fits_tiles(across, down, elements_in_pixel) &&
         may_take(kResizeTiles);
}

}  // namespace sylvite::detail
