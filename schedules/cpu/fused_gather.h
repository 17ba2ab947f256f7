// A gather over a run of pixels, in three stages: vectors locate the blocks, scalar loads fetch
// their rows whole, and vectors blend them.
//
// A run is made of pieces. One that lies inside the source skips the border's arithmetic, and one
// that lies far outside is just filled.
#pragma once

#include "schedules/cpu/gathered_blocks.h"

namespace sylvite::gen {

constexpr const char* kBlendLoop = "blended";

struct GatherRun {
  Expr first, pieces;  // A constant count is at most kPiecesUnderWay.
  // Of some pixels of a piece, from this one on.
  std::function<Exprs(const Expr& piece, const Expr& pixel, int lanes)> guides_at = {};
  std::function<void(const Expr& piece, const Expr& pixel, const Step::Pixels&)> sink = {};
  // How many elements past a piece's blocks to prefetch, given where they start.
  std::function<Expr(const Expr& piece, const Array& offsets)> elements_ahead = {};
  // False if the piece is known to lie outside the source.
  std::function<Expr(const Expr& piece)> may_be_inside = {};
};

// Prefetches so far past some of the blocks of a piece, which start at these offsets.
void prefetch_blocks(Code& code, const Array& src, const Array& offsets, int channels,
                     const Expr& elements_ahead);

void gather_run(Code& code, const Fusion& fusion, const Constants& constants, const Image& stage,
                const GatherRun& run, const Halide::Target& target);

// The same for a step of a fused pass. `remembered` is an i32 for each piece, at first 0, that the
// step leaves for the one below it to guide prefetches.
Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Array& remembered,
                         const Halide::Target& target);

}  // namespace sylvite::gen
