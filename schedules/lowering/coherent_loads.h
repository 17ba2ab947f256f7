// LLVM reads a buffer that a kernel never writes with ld.global.nc, and PTX leaves that undefined
// if the same launch writes the memory under another name. This pass keeps such loads ordinary.
#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// For an input that may be the output. It gets a store that never runs: `never` is an expression of
// the kernel's arguments, which the compiler cannot know to be false.
void treat_as_written(const Lowering& lowering, const Halide::ImageParam& input,
                      const Halide::Expr& never);

}  // namespace sylvite::gen
