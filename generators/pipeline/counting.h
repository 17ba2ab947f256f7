// A count of the pixels in each bin, for each channel.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

struct Counting {
  Expr bins;
  std::function<Expr(const Expr& value)> bin_of;  // An i32, which is `bins` for none.
};

// Some of an image's pixels: how many, and the sum of their values. Both are i64.
struct Tally {
  Expr count, sum;
};

}  // namespace sylvite::gen
