#include "generators/convolve/bordered.h"

#include "generators/deferred.h"
#include "generators/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i16;
using ConciseCasts::i32;
using ConciseCasts::u32;

// Exact while count * divisor is under 2^16.
Expr small_quotient(const Expr& count, const Expr& reciprocal) {
  return (count * reciprocal) >> 16;
}

Expr reciprocal_of(const Expr& divisor) {
  return 65536 / divisor + 1;
}

// `start + offset` along an axis. In u32, since an extent may be 2^31 - 1.
struct Place {
  Place(const BorderedSource& source, const Expr& start, const Expr& offset, const Expr& extent) {
    const Expr place = u32(start) + u32(offset);
    const Expr before = offset < -start;
    const Expr last = u32(extent - 1);
    // Only an extent shorter than the taps is reflected more than once.
    const Expr period = max(2 * last, 1);
    const Expr reciprocal = deferred(select(extent > kMaxTaps, 0, reciprocal_of(period)));
    const Expr distance = select(before, 0 - place, place);
    const Expr phase = distance - small_quotient(distance, reciprocal) * period;
    const Expr moved = select(source.replicate, select(before, 0, place), last - absd(last, phase));
    outside = place > last;
    index = i32(branch(outside, min(moved, last), place));
  }

  Expr outside;
  Expr index;  // Within the extent.
};

}  // namespace

Expr BorderedSource::staged(const Expr& element) const {
  if (src.type().is_float() || keeps_type) return element;
  return src.type() == UInt(16) ? i16(element ^ 0x8000) : i16(element);
}

Bordered define_bordered(const BorderedSource& in, const Tile& tile, int tile_width,
                         const std::vector<Var>& vars, int copy_lanes) {
  const Var& y = vars[1];
  const Place row(in, tile.y, y - in.taps_height / 2, in.height);
  const Expr first_pixel = deferred(tile.x / in.channels);
  const Expr first_channel = deferred(tile.x - first_pixel * in.channels);
  const auto pixel_of = [&](const Expr& element) {
    return small_quotient(element + first_channel, deferred(reciprocal_of(in.channels)));
  };
  const auto channel_of = [&](const Expr& element) {
    return element + first_channel - pixel_of(element) * in.channels;
  };
  const auto border_at = [&](const Expr& element) {
    std::vector<Expr> values;
    for (const Expr& value : in.value) values.push_back(in.staged(cast(in.src.type(), value)));
    return mux(channel_of(element), values);
  };
  const auto any_element = [&](const Expr& element) {
    const Place column(in, first_pixel, pixel_of(element) - in.taps_width / 2, in.width);
    return select(
        in.constant && (column.outside || row.outside), border_at(element),
        in.staged(in.src(unchecked(unchecked(column.index) * in.channels + channel_of(element)),
                         unchecked(row.index))));
  };

  Bordered stage{Func("bordered"), {}, {}};
  if (copy_lanes == 0) {
    stage.func(vars) = any_element(vars[0]);
    return stage;
  }

  // From here on, places are elements from the left of the halo.
  const Expr row_length = in.width * in.channels;
  const Expr left = in.taps_width / 2 * in.channels;
  const Expr needed = tile.width + in.halo();
  const int longest = tile_width + kMaxHalo;
  const Expr row_end = deferred(left + min(row_length - tile.x, longest + copy_lanes));
  const Expr begin = deferred(select(row_length < copy_lanes, needed, max(left - tile.x, 0)));
  const Expr end = deferred(clamp(row_end, begin, needed));
  stage.func(vars) = undef(in.staged(cast(in.src.type(), 0)).type());

  RDom copy(0, copy_lanes, 0, longest / copy_lanes + 1, "copy");
  copy.where(copy.y < deferred(divided_up(end - begin, copy_lanes)));
  const Expr copied = min(begin + copy.y * copy_lanes, row_end - copy_lanes) + copy.x;
  stage.func(unsafe_promise_clamped(copied, -copy_lanes, longest + copy_lanes), y, vars[2],
             vars[3]) =
      branch(in.constant && row.outside, border_at(copied),
             in.staged(in.src(unchecked(deferred(tile.x - left) + copied), unchecked(row.index))));

  RDom edge(0, kMaxHalo + copy_lanes, "edge");
  edge.where(edge < deferred(begin + needed - end));
  const Expr filled = select(edge < begin, edge, edge - begin + end);
  stage.func(unsafe_promise_clamped(filled, 0, longest), y, vars[2], vars[3]) = any_element(filled);
  stage.copy = copy;
  stage.edge = edge;
  return stage;
}

}  // namespace sylvite::gen
