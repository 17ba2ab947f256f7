// Inputs that take longer to make than a case takes to time. The last few are kept.
#pragma once

#include <string>

#include "support/pixels.h"

namespace sylvite::perf {

// What `make` returned for this name and shape. It lasts until several others have been asked for.
const test::Pixels& remembered(const std::string& name, test::Shape shape,
                               const std::function<test::Pixels()>& make);

const test::Pixels& random_pixels(Type type, test::Shape shape, int seed = 0);

// A mask that selects the largest centred disc.
const test::Pixels& centred_disc(test::Shape size);

}  // namespace sylvite::perf
