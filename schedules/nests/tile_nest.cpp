#include "schedules/nests/tile_nest.h"

#include <map>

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

// How far a stencil's input is needed on each side of a tile, in pixels.
struct Margin {
  Expr x = 0, y = 0;
  int most = 0;
};

class Builder {
 public:
  Builder(const Image& image, const TileBlocking& blocking, const Var& tile, const Tile& bounds)
      : image_(image), extent_(image.extent()), blocking_(blocking), bounds_(bounds) {
    s_.tile = tile;
    find_margins(image, {});
  }

  // Without `tiles`, the output keeps its last variable.
  ChainStages build(const Expr& tiles) {
    const int lanes = blocking_.store_lanes;
    Region ranges = {{0, blocking_.group_rows},
                     {0, lanes},
                     {0, (blocking_.width + lanes - 1) / lanes},
                     {0, blocking_.height / blocking_.group_rows}};
    if (tiles.defined()) ranges.emplace_back(0, tiles);
    RDom place(ranges, "place");
    s_.place = {place[0], place[1], place[2], place[3], tiles.defined() ? place[4] : RVar()};
    const Expr tile = tiles.defined() ? Expr(s_.place.tile) : Expr(s_.tile);
    const auto here = [&](const Expr& e) { return Internal::substitute(s_.tile.name(), tile, e); };
    const Expr element = s_.place.vector * lanes + s_.place.lane;
    const Expr y = s_.place.group * blocking_.group_rows + s_.place.row;
    place.where(s_.place.group < deferred(divided_up(here(bounds_.height), blocking_.group_rows)));
    place.where(s_.place.vector < deferred(divided_up(here(bounds_.width), lanes)));
    place.where(y < deferred(here(bounds_.height)));
    place.where(likely(element < deferred(here(bounds_.width))));

    const Place at(here(bounds_.x) + element, here(bounds_.y) + y, extent_.channels);
    const Expr value = value_of({element, s_.place.row, s_.place.group, tile}, at);
    s_.output = Func(tiles.defined() ? "output" : "tile_values");
    if (tiles.defined()) {
      s_.output(s_.element, s_.y) = undef(image_.type());
      s_.output(unchecked(at.element), unchecked(at.y)) = value;
    } else {
      s_.output(s_.element, s_.y, s_.tile) = undef(image_.type());
      s_.output(element, y, s_.tile) = value;
    }
    return s_;
  }

 private:
  // `in_tile` is where `place` lies, as (element, row, group, tile).
  Expr value_of(const std::vector<Expr>& in_tile, const Place& place) {
    const auto from_sums_at = [&](const std::vector<Expr>& at) {
      const auto stand_in = [&](const Image& stage, const Place&) {
        return stage.as<Stencil>() != nullptr ? Expr(sums_of(stage)(at)) : Expr();
      };
      return value_at(image_, place, {stand_in});
    };
    const std::vector<Image> sources = sources_of(image_);
    const auto is_stencil = [](const Image& source) { return source.as<Stencil>() != nullptr; };
    if (!std::all_of(sources.begin(), sources.end(), is_stencil)) return from_sums_at(in_tile);
    s_.results = Func("results");
    s_.results(s_.element, s_.row, s_.group, s_.tile) =
        from_sums_at({s_.element, s_.row, s_.group, s_.tile});
    return s_.results(in_tile);
  }

  void find_margins(const Image& image, const Margin& after) {
    for (const Image& source : sources_of(image)) {
      const auto* stencil = source.as<Stencil>();
      if (stencil == nullptr) continue;
      const Window& window = stencil->window;
      const Margin own{after.x + window.width / 2, after.y + window.height / 2,
                       after.most + window.most_side / 2};
      const auto [known, is_first] = margins_.try_emplace(source, own);
      Margin& all = known->second;
      if (!is_first) all = {max(all.x, own.x), max(all.y, own.y), std::max(all.most, own.most)};
      find_margins(source.inputs().front(), own);
    }
  }

  // The input of `stage`, with its border.
  StagedInput staged_for(const Image& stage) {
    if (const auto known = staged_.find(stage); known != staged_.end()) return known->second;
    const Image& input = stage.inputs().front();
    const Margin& margin = margins_.at(stage);
    const auto from_tiles = [&](const Image& earlier, const Place& place) {
      return earlier.as<Stencil>() != nullptr ? sum_at(earlier, place) : Expr();
    };
    const BorderedSource source{
        [&](const Expr& x, const Expr& y) {
          return value_at(input, {x, y, extent_.channels}, {from_tiles});
        },
        [&](const Expr& value) { return cast(input.type(), value); },
        extent_,
        {simplify(2 * margin.x + 1), simplify(2 * margin.y + 1), 2 * margin.most + 1},
        stage.as<Stencil>()->border,
        deferred(bounds_.height + 2 * margin.y)};
    const int width = (blocking_.width + blocking_.store_lanes - 1) / blocking_.store_lanes *
                      blocking_.store_lanes;
    s_.staged.push_back({define_bordered(source, bounds_, blocking_.width,
                                         {s_.element, s_.y, s_.tile}, blocking_.copy_lanes),
                         width + source.halo(), blocking_.height + 2 * margin.y,
                         width + source.most_halo(), blocking_.height + 2 * margin.most,
                         streams_of({input})});
    return staged_[stage] = s_.staged.back();
  }

  // The term for one neighbour of an element, which counts from the tile's corner.
  Expr term(const Image& stage, const Expr& element, const Expr& y, const Expr& column,
            const Expr& row) {
    const Stencil& stencil = *stage.as<Stencil>();
    const StagedInput staged = staged_for(stage);
    const Margin& margin = margins_.at(stage);
    const Expr across = element + (margin.x - stencil.window.width / 2 + column) * extent_.channels;
    const Expr down = y + margin.y - stencil.window.height / 2 + row;
    // Promises keep a short image, and the updates that do not apply, from enlarging the stage.
    const Expr rows = min(extent_.height, blocking_.height) + 2 * margin.y;
    const int slack = blocking_.copy_lanes;
    return stencil.term(
        staged.bordered.func(unsafe_promise_clamped(across, -slack, staged.width - 1 + slack),
                             unsafe_promise_clamped(down, 0, rows - 1), s_.tile),
        column, row);
  }

  // Of a stencil that feeds another. A place so far outside the image that nothing uses it may
  // stand for one that is not in the tile, and is then moved to one that is.
  Expr sum_at(const Image& stage, const Place& place) {
    const Window& window = stage.as<Stencil>()->window;
    const Margin& margin = margins_.at(stage);
    const Expr spare_x = (margin.x - window.width / 2) * extent_.channels;
    const Expr spare_y = margin.y - window.height / 2;
    Expr element = place.element - bounds_.x;
    if (blocking_.copy_lanes == 0)
      element = clamp(element, -spare_x, blocking_.width + spare_x - 1);
    const Expr y = clamp(place.y - bounds_.y, -spare_y, blocking_.height + spare_y - 1);
    return sum_over(window, [&](const Expr& column, const Expr& row) {
      return term(stage, element, y, column, row);
    });
  }

  Func sums_of(const Image& stage) {
    if (const auto known = sums_.find(stage); known != sums_.end()) return known->second;
    const Window& window = stage.as<Stencil>()->window;
    const std::vector<Var> vars = {s_.element, s_.row, s_.group, s_.tile};
    const Expr y = s_.group * blocking_.group_rows + s_.row;
    StencilSums made{Func("sums"), {}, {}};
    made.sums(vars) = cast(stage.type(), 0);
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
      if (stage.type().is_float()) applies = applies && window.width <= kMaxChainedWidth;
      if (is_const_zero(simplify(applies))) continue;
      const RDom taps = taps_if(applies, height);
      made.sums(vars) += term(stage, s_.element, y, taps.y, taps.x);
      is_left = simplify(is_left && !applies);
    }
    if (!is_const_zero(is_left) && !stage.type().is_float()) {
      const RDom taps = taps_if(is_left, window.height);
      made.sums(vars) += term(stage, s_.element, y, taps.y, taps.x);
    } else if (!is_const_zero(is_left)) {
      const RDom down(0, window.height, "down");
      made.column_sums = Func("column_sums");
      made.column_sums(s_.element, s_.row, s_.group, s_.column, s_.tile) +=
          term(stage, s_.element, y, s_.column, down);
      const RDom taps = taps_if(is_left, 1);
      made.sums(vars) += made.column_sums(s_.element, s_.row, s_.group, taps.y + taps.x, s_.tile);
    }
    s_.last_stencils.push_back(made);
    return sums_[stage] = made.sums;
  }

  ChainStages s_;
  Image image_;
  Extent extent_;
  TileBlocking blocking_;
  Tile bounds_;
  std::map<Image, Margin> margins_;
  std::map<Image, StagedInput> staged_;
  std::map<Image, Func> sums_;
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

ChainStages compute_tiles(const Image& image, const TileBlocking& blocking, const Var& tile,
                          const Tile& bounds) {
  return Builder(image, blocking, tile, bounds).build({});
}

}  // namespace sylvite::gen
