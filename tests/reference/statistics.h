// The statistics in plain C++: slow, in extended precision, and sharing nothing with the kernels.
#pragma once

#include <vector>

#include "support/pixels.h"
#include "support/statistics.h"

namespace sylvite::test::reference {

// A right answer, and how far from it the manual allows a result to be.
struct Expected {
  double value = 0;
  double tolerance = 0;

  bool accepts(double result) const;
};

// `other` and `mask` may be null where they are not used.
std::vector<Expected> statistic(Statistic statistic, const Pixels& src, const Pixels* other,
                                const Pixels* mask);

}  // namespace sylvite::test::reference
