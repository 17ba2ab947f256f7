// dst(x, y) = src(map_x(x, y), map_y(x, y)), in three steps: locate, fetch, blend.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/remap/locate.h"

namespace sylvite::gen {

struct RemapArguments {
  Sampling sampling;
  Halide::Func src;  // (element, y)
  Halide::Func map_x, map_y;
  std::vector<Halide::Func> plan = {};  // What locate() gave earlier, used if `planned`.
  Halide::Expr planned = {};
  std::vector<Halide::Expr> border = {};  // f32, for each of four channels.

  // With a number, the source is at least 2x2 and an offset counts elements from its first.
  // With 0, `channels` gives it, the source has any size, and an offset counts pixels.
  int fixed_channels = 0;
  Halide::Expr channels = {};
};

// A schedule's proposal. No integer result depends on it.
struct RemapBlocking {
  int register_bits = 16;
  // Whether three channels are sampled as four. The schedule must then store fetched pixels four
  // elements apart, with room for one more.
  bool pads_three = false;
  bool branches = false;  // Whether a branch around the rare cases of f32 pays.
};

struct RemapStages {
  Halide::Var channel{"channel"}, x{"x"}, y{"y"};

  Halide::Func located;               // (x, y)
  Halide::Func weights;               // (x, y), or undefined for nearest.
  std::vector<Halide::Func> fetched;  // (element, x, y): runs of consecutive source elements.
  int run_length = 0;
  Halide::Func sampled;  // (channel, x, y), over `sampled_channels`.
  int sampled_channels = 0;
  Halide::Func output;  // (channel, x, y)
};

RemapStages remap(const RemapArguments& arguments, const RemapBlocking& blocking);

}  // namespace sylvite::gen
