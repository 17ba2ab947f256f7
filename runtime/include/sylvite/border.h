// What an op finds outside an image.
#pragma once

#include <array>
#include <cstddef>

#include "sylvite/numbers.h"

namespace sylvite {

enum class Border {
  constant,    // vv|abcd|vv, with v the border value.
  replicate,   // aa|abcd|dd
  reflect101,  // cb|abcd|cb
  undefined,   // An output that depends on the outside holds anything. Nothing outside is read.
  reflect,     // ba|abcd|dc
  wrap,        // cd|abcd|ab
};

// One number for all channels, or one for each. It is stored as the source's type: rounded half to
// even, and saturated.
class BorderValue : public Numbers {
 public:
  using Numbers::Numbers;
};

}  // namespace sylvite
