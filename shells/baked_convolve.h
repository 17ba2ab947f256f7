// Replaces a convolution's arguments by the constants that the runtime would work out for its taps.
#pragma once

#include <string>

#include "generators/fast_paths/convolve/arguments.h"
#include "sylvite/status.h"

namespace sylvite::gen {

struct BakedConvolve {
  std::string taps;  // Such as "1,2,1/2,4,2/1,2,1".
  int scale = 1;
  bool nearest = false;
  const char* op = "sylvite_add_kernel";  // For a message.
};

// Filter::tap, for a table of (row + 1, column).
std::function<Expr(const Expr&, const Expr&)> taps_in(const Halide::Func& table);

// The taps' values stay in the kernel's table. Returns whether a tiled fast path serves them.
bool bake(const BakedConvolve& baked, bool is_cuda, ConvolveArguments& arguments);
// For the direct form, in which they are constants too.
void bake_into_code(const BakedConvolve& baked, ConvolveArguments& arguments);
// The same as stages of a fused pass. It fails if a sum could leave 32 bits.
Status convolve_in_pass(const Image& src, const BakedConvolve& baked, Type result,
                        const BorderRule& border, Image& convolved);

}  // namespace sylvite::gen
