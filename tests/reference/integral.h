#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

// For each element of the output.
std::vector<Expected> integral(const Pixels& src, Type result, bool squares);

}  // namespace sylvite::test::reference
