// The threads of a block, which share some memory and a list of items.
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

}  // namespace sylvite::gen
