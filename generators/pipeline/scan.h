// The scan kind of stage.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// An image one wider and one higher than `terms`, which has one channel. Each element is the sum of
// the terms left of its column and above its row.
struct Scan {
  Image terms;
  Type result;  // u32, which wraps, or f64.
};

}  // namespace sylvite::gen
