// The kind of stage that is a stencil with strides, over a tensor. Every layout is volumes of
// pixels of `channels` neighbouring elements (1 for channels first, 4 for blocks), and 2-D is 3-D
// with a depth of 1.
#pragma once

#include <Halide.h>

#include "generators/pipeline/combiner.h"
#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {

// Some neighbouring cells or outputs along one axis.
struct RealCells {
  Expr first, count;
};

struct WindowAxis {
  Expr size, outputs, window, stride, dilation, pad;
  Expr counted_begin, counted_end;  // The cells that an average's divisor counts.

  Expr start(const Expr& output) const { return output * stride - pad; }
  Expr span() const { return (window - 1) * dilation + 1; }

  // A window's real cells: where the first is, and how many there are.
  Expr first(const Expr& output) const {
    return deferred(start(output) + cells_before(0, output) * dilation);
  }
  Expr count(const Expr& output) const { return deferred(cells_between(0, size, output)); }
  Expr divisor(const Expr& output) const {
    return Halide::cast<uint32_t>(cells_between(counted_begin, counted_end, output));
  }
  // The outputs whose cells are all real. Where there is none, the count may be negative.
  RealCells inner_outputs() const {
    using Halide::ConciseCasts::u32;
    const Expr first = divided_up(pad, stride), room = size - span() + pad;
    const Expr end = min(Halide::cast<int>(u32(room) / u32(stride)) + 1, outputs);
    return {first, select(room < 0, 0, end - first)};
  }
  Expr counts_whole_windows() const {
    return start(0) >= counted_begin && start(outputs - 1) + span() <= counted_end;
  }

 private:
  Expr cells_before(const Expr& place, const Expr& output) const {
    const Expr gap = max(place - start(output), 0);
    return branch(dilation == 1, gap, divided_up(gap, dilation));
  }
  Expr cells_between(const Expr& begin, const Expr& end, const Expr& output) const {
    return min(cells_before(end, output), window) - cells_before(begin, output);
  }
};

struct Windows {
  Expr channels, volumes;
  WindowAxis x = {}, y = {}, z = {};

  Expr src_row(const Expr& volume, const Expr& slice, const Expr& row) const {
    return (volume * z.size + slice) * y.size + row;
  }
  Expr dst_row(const Expr& volume, const Expr& slice, const Expr& row) const {
    return (volume * z.outputs + slice) * y.outputs + row;
  }
  Expr window_cells() const {
    using Halide::ConciseCasts::u32;
    return deferred(u32(x.window) * u32(y.window) * u32(z.window));
  }
  Expr has_one_divisor() const {
    return deferred(x.counts_whole_windows() && y.counts_whole_windows() &&
                    z.counts_whole_windows());
  }
};

// Each element combines the real cells of its window, in its channel.
struct Windowed : Windows {
  Image src;  // The rows of every slice and volume in turn, as an image of one channel.
  Combiner combiner;
  // If there is one, it joins each term with the u32 count of the elements before its own.
  std::function<Expr(const Expr& term, const Expr& order)> with_order = {};

  // `divisor` is the window's own. Most often, every window has the same.
  Expr finish(const Expr& total, const Expr& divisor) const {
    if (!combiner.takes_divisor()) return combiner.finish(total, {});
    return branch(has_one_divisor(), combiner.finish(total, window_cells()),
                  combiner.finish(total, divisor));
  }
  Expr term(const Expr& element, const Expr& row) const {
    return term_of(value_at(src, element, row), element, row);
  }
  Expr term_if(const Expr& condition, const Expr& element, const Expr& row) const {
    return term_of(load_if(condition, value_at(src, element, row)), element, row);
  }
  Expr term_of(const Expr& value, const Expr& element, const Expr& row) const {
    using Halide::ConciseCasts::u32;
    if (!with_order) return combiner.term(value);
    return with_order(combiner.term(value), u32(row) * u32(x.size * channels) + u32(element));
  }
};

}  // namespace sylvite::gen
