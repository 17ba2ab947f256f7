#pragma once

#include "generators/pipeline/resample.h"

namespace sylvite::gen {

// With n pixels to m, output i is centred on the source's coordinate (i + 0.5) n / m - 0.5.
Resample resize(const Resample::Axis& across, const Resample::Axis& down);

}  // namespace sylvite::gen
