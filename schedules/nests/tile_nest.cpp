#include "schedules/nests/tile_nest.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;
using Internal::is_const;
using Internal::is_const_zero;
using Internal::simplify;

// 81 terms in one chain keep an f32 sum within its bound. Wider windows are summed by column.
constexpr int kMaxChainedWidth = 9;

class Builder {
 public:
  Builder(const Image& image, const TileBlocking& blocking, const Var& tile, const Tile& bounds)
      : image_(image),
        stage_(sources_of(image).front()),
        stencil_(*stage_.as<Stencil>()),
        extent_(image.extent()),
        blocking_(blocking),
        bounds_(bounds) {
    s_.tile = tile;
    stage_input();
    define_sums();
  }

  ChainStages build(const Expr& tiles) {
    const int lanes = blocking_.store_lanes;
    RDom place({{0, blocking_.group_rows},
                {0, lanes},
                {0, (blocking_.width + lanes - 1) / lanes},
                {0, blocking_.height / blocking_.group_rows},
                {0, tiles}},
               "place");
    s_.place = {place[0], place[1], place[2], place[3], place[4]};
    const Expr tile = s_.place.tile;
    const auto here = [&](const Expr& e) { return Internal::substitute(s_.tile.name(), tile, e); };
    const Expr element = s_.place.vector * lanes + s_.place.lane;
    const Expr y = s_.place.group * blocking_.group_rows + s_.place.row;
    place.where(s_.place.group < deferred(divided_up(here(bounds_.height), blocking_.group_rows)));
    place.where(s_.place.vector < deferred(divided_up(here(bounds_.width), lanes)));
    place.where(y < deferred(here(bounds_.height)));
    place.where(likely(element < deferred(here(bounds_.width))));

    const auto from_sums = [&](const Image& stage, const Place&) {
      return stage == stage_ ? Expr(s_.stencil.sums(s_.element, s_.row, s_.group, s_.tile))
                             : Expr();
    };
    s_.results = Func("results");
    s_.results(s_.element, s_.row, s_.group, s_.tile) = value_at(image_, {0, 0, 1}, {from_sums});
    s_.output = Func("output");
    s_.output(s_.element, s_.y) = undef(image_.type());
    s_.output(unchecked(here(bounds_.x) + element), unchecked(here(bounds_.y) + y)) =
        s_.results(element, s_.place.row, s_.place.group, tile);
    return s_;
  }

 private:
  Expr halo_rows() const { return 2 * (stencil_.window.height / 2); }

  void stage_input() {
    const Image& input = stage_.inputs().front();
    const Window& window = stencil_.window;
    const int most_halo = 2 * (window.most_side / 2);
    const BorderedSource source{
        [&](const Expr& x, const Expr& y) { return value_at(input, x, y); },
        [&](const Expr& value) { return cast(input.type(), value); },
        extent_,
        {simplify(2 * (window.width / 2) + 1), simplify(halo_rows() + 1), most_halo + 1},
        stencil_.border,
        deferred(bounds_.height + halo_rows())};
    const int width = (blocking_.width + blocking_.store_lanes - 1) / blocking_.store_lanes *
                      blocking_.store_lanes;
    s_.staged = {define_bordered(source, bounds_, blocking_.width, {s_.element, s_.y, s_.tile},
                                 blocking_.copy_lanes),
                 width + source.halo(),
                 blocking_.height + halo_rows(),
                 width + source.most_halo(),
                 blocking_.height + most_halo,
                 streams_of({input})};
  }

  // The term for one neighbour of an element, which counts from the tile's corner.
  Expr term(const Expr& y, const Expr& column, const Expr& row) const {
    // Promises keep a short image, and the updates that do not apply, from enlarging the stage.
    const Expr rows = min(extent_.height, blocking_.height) + halo_rows();
    const int slack = blocking_.copy_lanes;
    const Expr across = s_.element + column * extent_.channels;
    return stencil_.term(
        s_.staged.bordered.func(unsafe_promise_clamped(across, -slack, s_.staged.width - 1 + slack),
                                unsafe_promise_clamped(y + row, 0, rows - 1), s_.tile),
        column, row);
  }

  void define_sums() {
    const Window& window = stencil_.window;
    const std::vector<Var> vars = {s_.element, s_.row, s_.group, s_.tile};
    const Expr y = s_.group * blocking_.group_rows + s_.row;
    StencilSums& made = s_.stencil = {Func("sums"), {}, {}};
    made.sums(vars) = cast(stage_.type(), 0);
    const auto taps_if = [&](const Expr& applies, const Expr& height) {
      const Expr columns = deferred(select(applies, window.width, 0));
      const RDom taps(0, height, 0, columns, "taps" + std::to_string(made.updates.size()));
      const auto most = Internal::as_const_int(columns);
      made.updates.push_back({taps, is_const(height) && *Internal::as_const_int(height) <= 9,
                              most && *most <= kMaxChainedWidth});
      return taps;
    };

    Expr is_left = Internal::const_true();
    for (const int height : kUnrolledHeights) {
      Expr applies = window.height == height;
      if (stage_.type().is_float()) applies = applies && window.width <= kMaxChainedWidth;
      if (is_const_zero(simplify(applies))) continue;
      const RDom taps = taps_if(applies, height);
      made.sums(vars) += term(y, taps.y, taps.x);
      is_left = simplify(is_left && !applies);
    }
    if (!is_const_zero(is_left) && !stage_.type().is_float()) {
      const RDom taps = taps_if(is_left, window.height);
      made.sums(vars) += term(y, taps.y, taps.x);
    } else if (!is_const_zero(is_left)) {
      const RDom down(0, window.height, "down");
      made.column_sums = Func("column_sums");
      made.column_sums(s_.element, s_.row, s_.group, s_.column, s_.tile) +=
          term(y, s_.column, down);
      const RDom taps = taps_if(is_left, 1);
      made.sums(vars) += made.column_sums(s_.element, s_.row, s_.group, taps.y + taps.x, s_.tile);
    }
  }

  ChainStages s_;
  Image image_, stage_;
  const Stencil& stencil_;
  Extent extent_;
  TileBlocking blocking_;
  Tile bounds_;
};

}  // namespace

ChainStages store_by_tiles(const Image& image, const TileBlocking& blocking) {
  const Extent& extent = image.extent();
  const Expr across = deferred(divided_up(extent.row_length, blocking.width));
  const Var tile("tile");
  Expr band = u32(tile);
  const Expr x = Divisor(across).take_from(band) * blocking.width;
  const Expr y = i32(band) * blocking.height;
  const Tile bounds{x, y, min(extent.row_length - x, blocking.width),
                    min(extent.height - y, blocking.height)};
  return Builder(image, blocking, tile, bounds)
      .build(deferred(across * divided_up(extent.height, blocking.height)));
}

}  // namespace sylvite::gen
