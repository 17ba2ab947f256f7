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
  const Expr period = max(2 * last, 1);
  const Expr reciprocal = deferred(select(extent > kMaxWindowSide, 0, reciprocal_of(period)));
  const Expr distance = select(before, 0 - place, place);
  const Expr phase = distance - small_quotient(distance, reciprocal) * period;
  const Expr moved = select(border.replicate, select(before, 0, place), last - absd(last, phase));
  outside = place > last;
  index = i32(branch(outside, min(moved, last), place));
}

}  // namespace sylvite::gen
