#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/filter_job.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

// Of any op that keeps the size, but equalize.
std::vector<Expected> filter(const Pixels& src, const FilterJob& job);
// Of the others. `mask` may be empty.
std::vector<Expected> counted(const Pixels& src, const Pixels& mask, const FilterJob& job);

}  // namespace sylvite::test::reference
