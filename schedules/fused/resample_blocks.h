// Resampling with one worker for each output pixel, at any ratio. A block of them first works out
// the weights of its columns and rows. This is a GPU's schedule, and a CPU's for the windows that
// are too long for its tiles.
#pragma once

#include "schedules/fused/resample_job.h"

namespace sylvite::gen {

// How a device runs blocks of workers.
struct BlockRunner {
  int rows;         // Of a block, which is 32 pixels wide.
  int tabled_taps;  // The weights of a longer window are worked out where they are used.
  // `body` is given a block's number, and memory of so many u64 that its workers share.
  std::function<void(const Expr& count, int words,
                     const std::function<void(const Expr&, const Array&)>& body)>
      blocks;
  // Runs `body` for the first `count` of a block's workers, and then waits for all.
  std::function<void(int count, const Code::LoopBody& body)> workers;
  bool reads_host_memory;
  // The most pixels that a worker takes, along each axis.
  int most_across = 1, most_down = 1;
};

constexpr int kBlockWidth = 32;

void resize_by_blocks(Code& code, const ResizeJob& job, const BlockRunner& runner);
void preprocess_by_blocks(Code& code, const PreprocessJob& job, const BlockRunner& runner);

}  // namespace sylvite::gen
