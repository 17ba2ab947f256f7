#pragma once

#include "support/pixels.h"

namespace sylvite::perf {

// Random pixels. The last few are kept, because making them takes longer than timing a case.
const test::Pixels& random_pixels(Type type, test::Shape shape, int seed = 0);

// A mask that selects the largest centred disc.
test::Pixels centred_disc(test::Shape size);

}  // namespace sylvite::perf
