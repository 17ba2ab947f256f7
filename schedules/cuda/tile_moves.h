// How a block copies part of an image between one of the kernel's buffers and its shared memory.
#pragma once

#include "schedules/cuda/thread_step.h"

namespace sylvite::gen {

// Places count from the tile's corner.
using AtPlace = std::function<void(const Expr& x, const Expr& y)>;
struct Box {
  Expr left, top, right, bottom;
};

// One of a block's threads.
struct TileThread {
  Expr number;
  int threads;
  TileShape shape;
  Corner corner;

  // Its share of a grid of cells, each `width` by `height`.
  void for_each_cell(Code& code, int across, int down, int width, int height,
                     const AtPlace& body) const;
};

struct TileMove {
  const SharedTile& tile;
  size_t copy;
  std::string buffer;
  Box box;          // Of whole steps.
  bool is_input;    // Otherwise it goes to the buffer.
  Expr is_aligned;  // See has_aligned_steps().
};

// A warp's loads lie side by side, and so do its stores.
void move_tile(Code& code, const TileThread& thread, const TileMove& move);

}  // namespace sylvite::gen
