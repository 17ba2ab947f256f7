#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

double keys_cubic(double distance, double a);

// In f64, unrounded. Each pass is clipped to the range of `src`'s type, if that is an integer.
Pixels resampled(const Pixels& src, Shape size, const ResizeOptions& options, bool across_first);
std::vector<Expected> resize(const Pixels& src, Shape size, const ResizeOptions& options);

}  // namespace sylvite::test::reference
