#include "generators/pipeline/border.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

// In u32, since an extent may be 2^31 - 1.
BorderedIndex::BorderedIndex(const BorderRule& border, const Expr& start, const Expr& offset,
                             const Expr& extent) {
  const Expr place = u32(start) + u32(offset);
  const Expr before = offset < -start;
  const Expr last = u32(extent - 1);
  // Only an extent shorter than the window is reflected more than once.
  const Expr between_pixels = u32(border.repeats_edge || border.wraps);
  const Expr period = max(select(border.wraps, last + 1, 2 * (last + between_pixels)), 1);
  const Expr reciprocal = deferred(select(extent > kMaxWindowSide, 0, reciprocal_of(period)));
  const Expr distance = select(before, 0 - place - between_pixels, place);
  const Expr phase = distance - small_quotient(distance, reciprocal) * period;
  const Expr wrapped = select(before, last - phase, min(phase, phase - period));
  const Expr moved = select(border.replicate, select(before, 0, place), border.wraps, wrapped,
                            min(phase, 2 * last + between_pixels - phase));
  outside = place > last;
  index = i32(branch(outside, min(moved, last), place));
}

}  // namespace sylvite::gen
