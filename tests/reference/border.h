#pragma once

#include <algorithm>

#include "support/pixels.h"

namespace sylvite::test::reference {

// The place that stands for one outside; under a constant border, just the nearest.
inline int64_t bordered(int64_t place, int64_t extent, Border border) {
  const int64_t edge = border == Border::reflect ? 1 : 0;
  if (border == Border::wrap) return (place % extent + extent) % extent;
  while ((border == Border::reflect101 || edge == 1) && extent > 1 &&
         (place < 0 || place >= extent))
    place = place < 0 ? -place - edge : 2 * (extent - 1) + edge - place;
  return std::clamp<int64_t>(place, 0, extent - 1);
}

}  // namespace sylvite::test::reference
