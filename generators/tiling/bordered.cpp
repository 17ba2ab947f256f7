#include "generators/tiling/bordered.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

using namespace Halide;

Bordered define_bordered(const BorderedSource& in, const Tile& tile, int tile_width,
                         const std::vector<Var>& vars, int copy_lanes) {
  const Expr& channels = in.extent.channels;
  const BorderedIndex row(in.border, tile.y, vars[1] - in.window.height / 2, in.extent.height);
  const Expr first_pixel = deferred(tile.x / channels);
  const Expr first_channel = deferred(tile.x - first_pixel * channels);
  const auto pixel_of = [&](const Expr& element) {
    return small_quotient(element + first_channel, deferred(reciprocal_of(channels)));
  };
  const auto channel_of = [&](const Expr& element) {
    return element + first_channel - pixel_of(element) * channels;
  };
  const auto border_at = [&](const Expr& element) {
    std::vector<Expr> values;
    for (const Expr& value : in.border.value) values.push_back(in.outside(value));
    return mux(channel_of(element), values);
  };
  const auto any_element = [&](const Expr& element) {
    const BorderedIndex column(in.border, first_pixel, pixel_of(element) - in.window.width / 2,
                               in.extent.width);
    return select(in.border.constant && (column.outside || row.outside), border_at(element),
                  in.at(unchecked(column.index) * channels + channel_of(element), row.index));
  };

  Bordered stage{Func("bordered"), {}, {}};
  if (copy_lanes == 0) {
    stage.func(vars) = any_element(vars[0]);
    return stage;
  }

  // From here on, places are elements from the left of the halo.
  const Expr& row_length = in.extent.row_length;
  const Expr left = in.window.width / 2 * channels;
  const Expr needed = tile.width + in.halo();
  const int longest = tile_width + in.most_halo();
  const Expr row_end = deferred(left + min(row_length - tile.x, longest + copy_lanes));
  const Expr begin = deferred(select(row_length < copy_lanes, needed, max(left - tile.x, 0)));
  const Expr end = deferred(clamp(row_end, begin, needed));
  stage.func(vars) = undef(in.outside(0.0F).type());
  std::vector<Expr> at(vars.begin(), vars.end());

  RDom copy(0, copy_lanes, 0, longest / copy_lanes + 1, "copy");
  copy.where(copy.y < deferred(divided_up(end - begin, copy_lanes)));
  if (in.rows.defined()) copy.where(vars[1] < in.rows);
  const Expr copied = min(begin + copy.y * copy_lanes, row_end - copy_lanes) + copy.x;
  at[0] = unsafe_promise_clamped(copied, -copy_lanes, longest + copy_lanes);
  stage.func(at) = branch(in.border.constant && row.outside, border_at(copied),
                          in.at(deferred(tile.x - left) + copied, row.index));

  RDom edge(0, in.most_halo() + copy_lanes, "edge");
  edge.where(edge < deferred(begin + needed - end));
  if (in.rows.defined()) edge.where(vars[1] < in.rows);
  const Expr filled = select(edge < begin, edge, edge - begin + end);
  at[0] = unsafe_promise_clamped(filled, 0, longest);
  stage.func(at) = any_element(filled);
  stage.copy = copy;
  stage.edge = edge;
  return stage;
}

}  // namespace sylvite::gen
