// One block's tile of a fused pass that has windows or gathers.
#pragma once

#include "schedules/cuda/thread_step.h"
#include "schedules/cuda/threads.h"

namespace sylvite::gen {

struct TileJob {
  const Fusion& fusion;
  const Constants& constants;
  TileShape shape;
  int threads;
  Expr is_aligned;  // See has_aligned_steps().
  // Gives the pixels of a step at (x, y) to the pass's statistics.
  std::function<void(ThreadStep&, const Expr& x, const Expr& y)> fold;
};

// The most rows of a pass, or of a part of one, that its gathers let a thread work out together.
int most_rows_of(const Fusion& fusion);

void write_tile(Code& code, const TileJob& job, const Launched& own, const Corner& corner);

}  // namespace sylvite::gen
