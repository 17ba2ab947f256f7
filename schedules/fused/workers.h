// Blocks of workers that share some memory: a GPU's, or a CPU's tasks of one worker each.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

struct Worker {
  Expr block, number;
  std::string memory;
};

struct Workers {
  int in_block;
  std::function<void(const Expr& blocks, int bytes, const std::function<void(const Worker&)>&)>
      launch;
  Code::Body wait;  // For the rest of the block.

  // One worker's share of a block's items.
  void share(Code& code, const Worker& worker, const Expr& count,
             const Code::LoopBody& body) const {
    const Expr own = (count - worker.number + (in_block - 1)) / in_block;
    code.loop("round", own, [&](const Expr& i) { body(code.let(i * in_block + worker.number)); });
  }
};

inline Workers workers_in_tasks(Code& code) {
  const auto launch = [&code](const Expr& blocks, int bytes, const auto& body) {
    const auto in_task = [&](const Expr& block) {
      body(Worker{block, 0, code.allocate(Halide::UInt(64), bytes / 8 + 1).name});
    };
    code.loop("task", blocks, in_task, Halide::Internal::ForType::Parallel);
  };
  return {1, launch, [] {}};
}

}  // namespace sylvite::gen
