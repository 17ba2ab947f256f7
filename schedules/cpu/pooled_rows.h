// What the written nests of pooling share: tasks of whole rows of outputs.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/fused/code.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

inline RealCells cells_of(Code& code, const WindowAxis& axis, const Expr& output) {
  return {code.let(axis.first(output)), code.let(axis.count(output))};
}

struct PooledRow {
  Array src;  // The whole tensor, whose rows are stride_of() its name apart.
  Expr volume;
  RealCells rows, slices;
  Expr divisor;  // For each counted column of a window.
  Array output;
};

// Makes a kernel of `write_row`, and returns its output.
Halide::Func write_pooled_rows(Code& code, const WindowArguments& in,
                               const WindowBlocking& blocking, const Lowering& lowering,
                               const std::function<void(const PooledRow&)>& write_row);

}  // namespace sylvite::gen
