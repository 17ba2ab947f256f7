#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

// For each element of the output. The border value must be one that the type holds.
Expected sample(const Pixels& src, double x, double y, int channel, const RemapOptions& options);
std::vector<Expected> remap(const Pixels& src, const Pixels& map_x, const Pixels& map_y,
                            const RemapOptions& options);

}  // namespace sylvite::test::reference
