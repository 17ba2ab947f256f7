// The loops of a stencil on CUDA. A thread's elements lie a warp apart, so that every load and
// store is coalesced at any alignment, and no two lanes share a bank.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// `image` is a pointwise formula of a stencil, whose term is a value times a tap. Each of a block's
// `warps` takes about `rows` rows. The buffers that it reads are added to `buffers`.
void write_stencil_tiles(Code& code, const Image& image, const std::string& output, int rows,
                         int warps, std::set<std::string>& buffers);

}  // namespace sylvite::gen
