#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

// For each element of `dst`, which holds what was there before. `mask`, which may be null, stands
// for the options' own. Every value must be finite or NaN.
std::vector<Expected> normalize(const Pixels& src, const Pixels& dst, const Pixels* mask,
                                const NormalizeOptions& options);

}  // namespace sylvite::test::reference
