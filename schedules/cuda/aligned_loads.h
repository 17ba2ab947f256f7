#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

constexpr int kLoadBytes = 16;

// Declares every vector load from `inputs` aligned to its own size, which lets it become one
// instruction. The schedule must vectorize those loads only in a case that has checked as much:
// Halide does not carry what a specialization says of a stride through to an index.
void declare_vector_loads_aligned(Halide::Pipeline pipeline,
                                  const std::vector<Halide::ImageParam>& inputs);

}  // namespace sylvite::gen
