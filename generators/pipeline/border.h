// What a window finds outside an image.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

constexpr int kMaxWindowSide = 31;

struct BorderRule {
  Halide::Expr constant, replicate;  // With neither, it reflects.
  std::vector<Halide::Expr> value;   // For each of four channels.
  // Whether it reflects with the edge repeated, or else wraps. No fused pass wraps.
  Halide::Expr repeats_edge = Halide::Internal::const_false();
  Halide::Expr wraps = Halide::Internal::const_false();
};

// The place `start + offset` along an axis, where `start` is inside it. The offset may pass either
// end by half a window; beyond that, `index` is just somewhere inside.
struct BorderedIndex {
  BorderedIndex(const BorderRule& border, const Halide::Expr& start, const Halide::Expr& offset,
                const Halide::Expr& extent);

  Halide::Expr outside;
  Halide::Expr index;  // Of the pixel that stands for it.
};

}  // namespace sylvite::gen
