// The statistics in plain C++: slow, in extended precision, and sharing nothing with the kernels.
#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"
#include "support/statistics.h"

namespace sylvite::test::reference {

// `other` and `mask` may be null where they are not used.
std::vector<Expected> statistic(Statistic statistic, const Pixels& src, const Pixels* other,
                                const Pixels* mask);

}  // namespace sylvite::test::reference
