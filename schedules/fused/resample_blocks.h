// Resampling with one worker for each output pixel, at any ratio. A block of them first works out
// the weights of its columns and rows. Every device takes this way for the windows that are too
// long for its tiles.
#pragma once

#include "ops/preprocess_item.h"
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
constexpr int kItemWords = sizeof(detail::PreprocessItem) / 8;

// Gives a block its item, for which it may use kItemWords of the block's memory. It is made before
// the blocks start.
using ItemReader = std::function<ResampleJob(const Expr& item, const Array& memory)>;
ItemReader item_reader(Code& code, const PreprocessJob& job, const BlockRunner& runner);

// Finishes and stores a pixel of a tensor. Its three `fine_values` are worked out only if it is no
// padding.
void write_pixel(Code& code, const PreprocessJob& job, const ResampleJob& source, const Expr& item,
                 const Expr& x, const Expr& y, const std::function<Exprs()>& fine_values);

void resize_by_blocks(Code& code, const ResizeJob& job, const BlockRunner& runner);
void preprocess_by_blocks(Code& code, const PreprocessJob& job, const BlockRunner& runner);

}  // namespace sylvite::gen
