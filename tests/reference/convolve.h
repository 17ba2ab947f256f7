#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

// For each element of the output. The border value must be one that the type holds.
std::vector<Expected> convolve(const Pixels& src, const Pixels& taps, Type result,
                               const ConvolveOptions& options);

}  // namespace sylvite::test::reference
