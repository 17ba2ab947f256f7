// What the statistics and the integrals take of each element. None of these can overflow.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// |src|. Of integers, it is unsigned.
Image magnitude(const Image& src);
// a - b, give or take its sign: unsigned for integers, and f64 for floats.
Image difference(const Image& a, const Image& b);
// u16 for u8, and f64 for wider types.
Image square(const Image& src);
// 1 or 0. NaN and subnormals count, and -0 does not.
Image non_zero(const Image& src);

}  // namespace sylvite::gen
