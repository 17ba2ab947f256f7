// Pooling in which a thread takes a few outputs that lie one above the other. It totals each row of
// the source along the window once, for all the outputs that have that row.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/fused/code.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

struct WindowColumn {
  int lanes;  // Channels, which are aligned to their size.
  int rows;   // Of outputs, unless larger windows have none in common.
  // Down, for windows of up to 3x3, whose cells are written out. 0 is for any undilated window.
  int stride;
};

// Every window's total must fit a narrow one. The first is for a kernel that has other launches.
void launch_window_columns(Code& code, const WindowArguments& in, const WindowColumn& shape,
                           int threads, const std::string& output);
Halide::Func write_window_columns(const WindowArguments& in, const WindowColumn& shape, int threads,
                                  const Lowering& lowering);

}  // namespace sylvite::gen
