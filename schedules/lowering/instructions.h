// Machine instructions for which Halide has no pattern, such as a shuffle by indexes that are not
// constants.
#pragma once

#include <Halide.h>

#include <string>
#include <vector>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// One call of LLVM's intrinsic of this name, such as "x86.avx2.pshuf.b", on whole registers.
Halide::Expr instruction(const std::string& name, Halide::Type result,
                         const std::vector<Halide::Expr>& operands);

// Must be the last pass of a kernel that has any.
void declare_instructions(const Lowering& lowering);

}  // namespace sylvite::gen
