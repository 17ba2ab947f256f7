#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

// For each element of the output.
std::vector<Expected> reduce(const Pixels& src, Type result, const ReduceOptions& options);

}  // namespace sylvite::test::reference
