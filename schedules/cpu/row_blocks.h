// What the filters' loops that have no lines share. They take a few rows of outputs at a time.
#pragma once

#include "schedules/cpu/vector_strips.h"

namespace sylvite::gen {

constexpr int kBlockRows = 4;

// Whether the output is whole blocks' worth of the source's own columns, with no border value.
Expr suits_blocks(const FilterJob& job);
// Shares the blocks among tasks. The body gets each one's first row.
void share_blocks(Code& code, const FilterJob& job, const StripBlocking& blocking,
                  const Code::LoopBody& body);
// The rows of the source that the block from `top` reads, for windows so high.
std::vector<Array> rows_of_block(Code& code, const FilterJob& job, const SeparableFilter& filter,
                                 const Expr& top, int height);

// Named, so that each is worked out once.
Exprs entered(Code& code, const Combining& how, int lanes, const Exprs& cell);
Exprs total_of(Code& code, const Combining& how, const std::vector<Exprs>& cells);

}  // namespace sylvite::gen
