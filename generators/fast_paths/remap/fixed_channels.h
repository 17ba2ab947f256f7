// remap for a constant number of channels and a source of a usual size, in three steps that each
// take whole pixels: locate, fetch, blend.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/ops/locate.h"

namespace sylvite::gen {

struct RemapArguments {
  Sampling sampling;  // The source is at least 2x2.
  int channels = 1;
  Halide::ImageParam src;                // (element, y)
  Halide::Expr row_step;                 // An offset counts elements from the source's first.
  std::vector<Halide::ImageParam> maps;  // Both have a stride of 1, or both of 2.
  std::vector<Halide::ImageParam> plan;  // What packed() gave earlier, used if `planned`.
  Halide::Expr planned;
  std::vector<Halide::Expr> border;  // f32, for each of four channels.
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

RemapStages remap_fixed_channels(const RemapArguments& arguments, const RemapBlocking& blocking);

}  // namespace sylvite::gen
