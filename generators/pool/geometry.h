// Where pooling's windows lie. Every layout is volumes of pixels of `channels` neighbouring
// elements (1 for channels first, 4 for blocks), and 2-D is 3-D with a depth of 1.
#pragma once

#include <Halide.h>

#include "generators/deferred.h"
#include "generators/expressions.h"
#include "generators/pool/combiner.h"

namespace sylvite::gen {

struct PoolAxis {
  Halide::Expr size, outputs, window, stride, dilation, pad;
  Halide::Expr counted_begin, counted_end;  // The cells that an average's divisor counts.

  Halide::Expr start(const Halide::Expr& output) const { return output * stride - pad; }
  Halide::Expr span() const { return (window - 1) * dilation + 1; }

  // A window's real cells: where the first is, and how many there are.
  Halide::Expr first(const Halide::Expr& output) const {
    return deferred(start(output) + cells_before(0, output) * dilation);
  }
  Halide::Expr count(const Halide::Expr& output) const {
    return deferred(cells_between(0, size, output));
  }
  Halide::Expr divisor(const Halide::Expr& output) const {
    return Halide::cast<uint32_t>(cells_between(counted_begin, counted_end, output));
  }
  Halide::Expr counts_whole_windows() const {
    return start(0) >= counted_begin && start(outputs - 1) + span() <= counted_end;
  }

 private:
  Halide::Expr cells_before(const Halide::Expr& place, const Halide::Expr& output) const {
    const Halide::Expr gap = max(place - start(output), 0);
    return branch(dilation == 1, gap, divided_up(gap, dilation));
  }
  Halide::Expr cells_between(const Halide::Expr& begin, const Halide::Expr& end,
                             const Halide::Expr& output) const {
    return min(cells_before(end, output), window) - cells_before(begin, output);
  }
};

struct PoolArguments {
  Combiner combiner;
  Halide::Func src;  // (element, row), with the rows of every slice and volume in turn.
  Halide::Expr channels, volumes;
  Halide::Expr src_is_dense, dst_is_dense;
  PoolAxis x = {}, y = {}, z = {};
  bool favours_depth = false;  // Whether windows of several slices are the ones to be fast for.

  Halide::Expr src_row(const Halide::Expr& volume, const Halide::Expr& slice,
                       const Halide::Expr& row) const {
    return (volume * z.size + slice) * y.size + row;
  }
  Halide::Expr dst_row(const Halide::Expr& volume, const Halide::Expr& slice,
                       const Halide::Expr& row) const {
    return (volume * z.outputs + slice) * y.outputs + row;
  }
  Halide::Expr window_cells() const {
    using Halide::ConciseCasts::u32;
    return deferred(u32(x.window) * u32(y.window) * u32(z.window));
  }
  Halide::Expr has_one_divisor() const {
    return deferred(x.counts_whole_windows() && y.counts_whole_windows() &&
                    z.counts_whole_windows());
  }
  // `divisor` is the window's own. Most often, every window has the same.
  Halide::Expr finish(const Halide::Expr& total, const Halide::Expr& divisor) const {
    if (combiner.is_max()) return combiner.finish(total, {});
    return branch(has_one_divisor(), combiner.finish(total, window_cells()),
                  combiner.finish(total, divisor));
  }
  Halide::Expr term(const Halide::Expr& element, const Halide::Expr& row) const {
    return combiner.term(src(unchecked(element), unchecked(row)));
  }
  Halide::Expr term_if(const Halide::Expr& condition, const Halide::Expr& element,
                       const Halide::Expr& row) const {
    return combiner.term(load_if(condition, src(unchecked(element), unchecked(row))));
  }
};

}  // namespace sylvite::gen
