#include "generators/fast_paths/convolve/tiled.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(const ConvolveArguments& arguments, const ConvolveBlocking& blocking)
      : in_(arguments),
        source_(arguments.source(false)),
        blocking_(blocking),
        tile_(tile_at(s_.tile_x, s_.tile_y)) {}

  ConvolveStages build() {
    if (in_.form == Form::bytes) {
      s_.members = 4;
    } else if (blocking_.pairs_rows && in_.sum_type() == Int(32) && in_.form != Form::separable) {
      s_.members = 2;
    }
    source_ = in_.source(s_.members > 1 && !in_.is_separable() && in_.src.type() == UInt(8));
    s_.bordered =
        define_bordered(source_, tile_, blocking_.width, vars_of_rows(), blocking_.copy_lanes);
    rows_ = in_.is_separable() ? passed_along_rows() : s_.bordered.func;
    if (s_.members > 1) define_packed();
    define_sums();
    define_output();
    return s_;
  }

 private:
  Tile tile_at(const Expr& tile_x, const Expr& tile_y) const {
    const Expr x = tile_x * blocking_.width;
    const Expr y = tile_y * blocking_.height;
    return {x, y, min(source_.extent.row_length - x, blocking_.width),
            min(source_.extent.height - y, blocking_.height)};
  }

  std::vector<Var> vars_of_rows() const { return {s_.element, s_.y, s_.tile_x, s_.tile_y}; }

  void define_packed() {
    const Expr element = s_.element / s_.members;
    const Expr member = s_.element % s_.members;
    s_.packed = Func("packed");
    if (s_.members == 2) {
      s_.packed(vars_of_rows()) =
          cast(Int(16), rows_(element, 2 * s_.y + member, s_.tile_x, s_.tile_y));
      return;
    }
    const Expr byte = rows_(element + member * source_.extent.channels, s_.y, s_.tile_x, s_.tile_y);
    s_.packed(vars_of_rows()) = blocking_.signs_bytes ? cast(Int(8), byte ^ 0x80) : byte;
  }

  static Expr product(Type type, const Expr& value, const Expr& tap) {
    return cast(type, value) * cast(type, tap);
  }

  // Promises keep a narrow tile, and the updates that do not apply, from enlarging what is staged.
  Expr reaching(const Expr& column, const Expr& halo) const {
    const int lanes = blocking_.store_lanes;
    const Expr last = (tile_.width - 1) / lanes * lanes + lanes - 1;
    return unsafe_promise_clamped(s_.element, 0, last) +
           unsafe_promise_clamped(column * source_.extent.channels, 0, halo);
  }

  Func passed_along_rows() {
    const std::vector<Var> vars = vars_of_rows();
    const RDom tap(0, source_.window.width, "across_tap");
    s_.across = Func("across");
    s_.across(vars) = cast(in_.across_type(), in_.across_start);
    s_.across(vars) +=
        product(in_.across_type(),
                s_.bordered.func(reaching(tap, source_.halo()), s_.y, s_.tile_x, s_.tile_y),
                in_.taps(tap + 1, 1));
    s_.passed = Func("passed");
    s_.passed(vars) = s_.across(vars);
    return s_.passed;
  }

  Expr term(const Expr& member, const Expr& step, const Expr& column) const {
    const Expr element =
        reaching(s_.members == 4 ? 4 * column : column, in_.is_separable() ? 0 : source_.halo());
    const Expr top = s_.group * blocking_.group_rows;
    const Expr last_row = tile_.height + source_.window.height - 2;
    const Expr y = unsafe_promise_clamped(top + s_.row + step, 0, last_row);
    if (s_.members == 4) {
      return cast(Int(32), widening_mul(s_.packed(4 * element + member, y, s_.tile_x, s_.tile_y),
                                        in_.taps(4 * step + member, column)));
    }
    if (s_.members == 1) {
      return product(in_.sum_type(), rows_(element, y, s_.tile_x, s_.tile_y),
                     in_.taps(step + 1, column));
    }
    // Pairs start on even rows, so an odd output row takes its taps from one earlier.
    const Expr pair = unsafe_promise_clamped(top / 2 + s_.row / 2 + step, 0, last_row / 2);
    return product(Int(32), s_.packed(2 * element + member, pair, s_.tile_x, s_.tile_y),
                   in_.taps(2 * step + member + 1 - s_.row % 2, column));
  }

  RDom taps_of(const Expr& height, const Expr& applies) {
    const Expr width = s_.members == 4 ? (source_.window.width + 3) / 4 : source_.window.width;
    const Expr columns = deferred(select(applies, in_.is_separable() ? 1 : width, 0));
    return s_.taps.emplace_back(0, s_.members, 0, s_.members == 2 ? height / 2 + 1 : height, 0,
                                columns, "tap" + std::to_string(s_.taps.size()));
  }

  void define_sums() {
    const std::vector<Var> vars = {s_.element, s_.row, s_.group, s_.tile_x, s_.tile_y};
    s_.sums = Func("sums");
    const bool moved_down = s_.members == 4 && blocking_.signs_bytes;
    s_.sums(vars) = cast(in_.sum_type(), moved_down ? 128 * in_.total : in_.start);
    Expr untuned = Internal::const_true();
    for (const int height : kUnrolledHeights) {
      const Expr applies = source_.window.height == height;
      const RDom tap = taps_of(height, applies);
      s_.sums(vars) += term(tap.x, tap.y, tap.z);
      untuned = untuned && !applies;
    }
    const RDom tap = taps_of(source_.window.height, untuned);
    s_.sums(vars) += term(tap.x, tap.y, tap.z);
  }

  void define_output() {
    const std::vector<Var> vars = {s_.element, s_.row, s_.group, s_.tile_x, s_.tile_y};
    s_.scaled = Func("scaled");
    s_.scaled(vars) = divide(s_.sums(vars), in_.filter.division, in_.filter.result);

    const int lanes = blocking_.store_lanes;
    RDom place({{0, blocking_.group_rows},
                {0, lanes},
                {0, blocking_.width / lanes},
                {0, blocking_.height / blocking_.group_rows},
                {0, divided_up(source_.extent.row_length, blocking_.width)},
                {0, divided_up(source_.extent.height, blocking_.height)}},
               "place");
    s_.place = {place[0], place[1], place[2], place[3], place[4], place[5]};
    const auto& [row, lane, vector, group, tile_x, tile_y] = s_.place;
    const Tile tile = tile_at(tile_x, tile_y);
    const Expr element = vector * lanes + lane;
    const Expr y = group * blocking_.group_rows + row;
    place.where(group < deferred(divided_up(tile.height, blocking_.group_rows)));
    place.where(vector < deferred(divided_up(tile.width, lanes)));
    place.where(y < deferred(tile.height));
    place.where(likely(element < deferred(tile.width)));
    s_.output = Func("output");
    s_.output(s_.element, s_.y) = undef(in_.filter.result);
    s_.output(unchecked(tile.x + element), unchecked(tile.y + y)) =
        s_.scaled(element, row, group, tile_x, tile_y);
  }

  ConvolveStages s_;
  const ConvolveArguments& in_;
  BorderedSource source_;
  ConvolveBlocking blocking_;
  Tile tile_;
  Func rows_;
};

}  // namespace

ConvolveStages convolve_tiled(const ConvolveArguments& arguments,
                              const ConvolveBlocking& blocking) {
  return Builder(arguments, blocking).build();
}

}  // namespace sylvite::gen
