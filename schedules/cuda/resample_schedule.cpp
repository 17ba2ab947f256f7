#include "schedules/cuda/resample_schedule.h"

#include "schedules/cuda/launch.h"
#include "schedules/cuda/resample_tiles.h"
#include "schedules/cuda/resize_pixels.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/products.h"

namespace sylvite::gen {

using namespace Halide;

BlockRunner ResampleSchedule::runner(Code& code) const {
  constexpr int kTabledTaps = 64;
  code.keep_to_scalars();
  const auto thread = std::make_shared<Expr>();
  const int threads = kBlockWidth * block_rows_;
  const auto blocks = [=, &code](const Expr& count, int words, const auto& body) {
    launch_blocks(code, count, threads, 8 * words, [&](const Launched& own) {
      *thread = own.thread;
      body(own.block, Array{own.shared, UInt(64)});
    });
  };
  const auto workers = [=, &code](int count, const Code::LoopBody& body) {
    code.loop("round", (count - 1) / threads + 1, [&](const Expr& round) {
      const Expr worker = round * threads + *thread;
      code.when(worker < count, [&] { body(worker); });
    });
    wait_for_block(code);
  };
  return {block_rows_, kTabledTaps, blocks, workers, false, 2, 8};
}

void ResampleSchedule::write(Code& code, const ResizeJob& job, bool, const Target&) const {
  const BlockRunner blocks = runner(code);
  resize_by_pixels(code, job, [&] { resize_by_tiles(code, job, blocks); });
}

void ResampleSchedule::write(Code& code, const PreprocessJob& job, bool, const Target&) const {
  preprocess_by_tiles(code, job, runner(code));
}

void ResampleSchedule::finish(Code& code, const std::vector<std::string>& buffers,
                              const Lowering& lowering) {
  make_body(code, buffers, lowering);
  keep_products_apart(lowering);
}

}  // namespace sylvite::gen
