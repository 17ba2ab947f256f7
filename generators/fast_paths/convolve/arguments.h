// What convolve's fast paths take: the definition's arguments, and what
// runtime/ops/convolve_taps.cpp has found out about the taps.
#pragma once

#include "axes/form.h"
#include "generators/ops/convolve.h"
#include "generators/pipeline/values.h"
#include "generators/tiling/bordered.h"

namespace sylvite::gen {

using detail::Form;

struct ConvolveArguments {
  Image src;
  Filter filter;  // The tiled forms read their taps from `taps` instead.
  // 16-bit sums wrap, and are right because the runtime knows their range.
  Form form = Form::full;
  // (row + 1, column), with zeros above and below. Separable: column 0 holds the vertical taps,
  // and column 1 the horizontal ones. Tiled bytes: (4 * row + column % 4, column / 4).
  Halide::Func taps = {};
  Expr across_start = {}, start = {};  // What each pass adds, to undo or to make an offset.
  Expr total = {};                     // Of the taps.
  // In the direct form: whether the sums along rows may be of pairs of products of bytes.
  bool pairs_bytes = false;
  bool is_symmetric = false;  // Likewise: whether the vertical taps read the same upwards.

  bool is_separable() const {
    return form == Form::separable || form == Form::separable16 || form == Form::separable16_along;
  }
  Type across_type() const { return Halide::Int(form == Form::separable ? 32 : 16); }
  Type sum_type() const {
    if (filter.result.is_float()) return filter.result;
    return Halide::Int(form == Form::full16 || form == Form::separable16 ? 16 : 32);
  }

  // Elements are staged as they are, or else as i16, for which u16 is moved down by 32768.
  BorderedSource source(bool keeps_type) const {
    const auto staged = [=](const Expr& element) {
      if (keeps_type) return element;
      return Halide::cast<int16_t>(element.type() == Halide::UInt(16) ? element ^ 0x8000 : element);
    };
    return {
        [=, image = src](const Expr& x, const Expr& y) { return staged(value_at(image, x, y)); },
        [=, type = src.type()](const Expr& value) { return staged(cast(type, value)); },
        src.extent(), filter.window, filter.border};
  }
};

}  // namespace sylvite::gen
