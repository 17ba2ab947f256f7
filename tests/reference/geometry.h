#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

std::vector<Expected> warp(const Pixels& src, const PerspectiveMatrix& matrix, Shape size,
                           const WarpOptions& options);

Pixels flip(const Pixels& src, const FlipOptions& options);
Pixels transpose(const Pixels& src);
Pixels rotate(const Pixels& src, int degrees);
Pixels pad(const Pixels& src, const PadOptions& options);

}  // namespace sylvite::test::reference
