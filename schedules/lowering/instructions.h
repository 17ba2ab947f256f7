// Machine instructions for which Halide has no pattern, such as a shuffle by indexes that are not
// constants.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// One call of LLVM's intrinsic of this name, such as "x86.avx2.pshuf.b", on whole registers.
Halide::Expr instruction(const std::string& name, Halide::Type result,
                         const std::vector<Halide::Expr>& operands);

// AVX-512's pick of 16- or 32-bit elements, by the low bits of `places`, from two registers laid
// end to end.
Halide::Expr picked_from_pair(const Halide::Expr& low, const Halide::Expr& high,
                              const Halide::Expr& places);

// `map` of the same `lanes` lanes of each vector, such as a register's worth, joined up again.
Halide::Expr by_pieces(const std::vector<Halide::Expr>& vectors, int lanes,
                       const std::function<Halide::Expr(const std::vector<Halide::Expr>&)>& map);

// Must be the last pass of a kernel that has any.
void declare_instructions(const Lowering& lowering);

}  // namespace sylvite::gen
