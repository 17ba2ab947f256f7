#pragma once

#include <Halide.h>

#include <set>
#include <string>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

constexpr int kLoadBytes = 16;

// Declares every vector load from and store to `buffers` aligned to its own size, which lets it
// become one instruction. The schedule must vectorize those only in a case that has checked as
// much: Halide does not carry what a specialization says of a stride through to an index.
void declare_vectors_aligned(const Lowering& lowering, const std::set<std::string>& buffers);

// For vector loads and stores whose own indexes are known to be aligned, in buffers that start on a
// 16-byte boundary wherever they are: makes each piece of up to 16 bytes one instruction.
void split_aligned_vectors(const Lowering& lowering, const std::set<std::string>& buffers);

}  // namespace sylvite::gen
