// The loops of a fused pass on a CPU.
//
//   step   the pixels that are worked out side by side; a row's last overlaps the one before it
//   strip  consecutive steps of each row
//   tile   a band of a strip's rows. Its kept stages start a few rows above it.
//   task   consecutive tiles
//
// Nothing here depends on the number of threads, and so no result does.
#pragma once

#include "schedules/fused/code.h"
#include "schedules/fused/fusion.h"

namespace sylvite::gen {

// A schedule's proposal. No integer result depends on it.
struct RowBlocking {
  int pixels = 1;         // In a step.
  int window_pixels = 1;  // Of a step, those whose windows are summed at once.
  int strip_steps = 1;    // The most, not counting a ragged one.
  int task_pixels = 1;    // The fewest that make a task worth starting.
  int prefetch_elements = 0;
  // Whether some calls have loops of their own, as when every channel has the same numbers.
  bool may_copy_loops = false;
  Halide::Target target;
};

// The name of the loop along a row, in a pass that keeps no stage and so only streams.
constexpr const char* kStreamLoop = "stream";

void write_by_rows(Code& code, const Fusion& fusion, const RowBlocking& blocking);

}  // namespace sylvite::gen
