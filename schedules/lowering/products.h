#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Has each strict product of scalars on a GPU rounded before it is added to anything, as it is on a
// CPU. LLVM and ptxas both fuse even strict ones, but neither one whose rounding is spelled out.
void keep_products_apart(const Lowering& lowering);

// On x86, has a vector of 16-bit numbers times a constant stay one multiply, which LLVM would make
// two shifts and a sum. `zero` is an i32 expression of the kernel's arguments, which LLVM cannot
// know to be 0.
void keep_word_multiplies(const Lowering& lowering, const Halide::Expr& zero);

}  // namespace sylvite::gen
