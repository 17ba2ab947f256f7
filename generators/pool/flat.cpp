// The tensor is one long row. A cell's neighbours lie a pixel and a row away, and a table for one
// plane says which of them are across an edge.
#include "generators/divisor.h"
#include "generators/pool/pool.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kMaxPlane = 1024;  // Elements.
constexpr int kMaxChannels = 16;
enum Edge { kLeft = 1, kRight = 2, kTop = 4, kBottom = 8, kDivisorShift = 4 };

class Builder {
 public:
  Builder(const PoolArguments& arguments, const PoolBlocking& blocking)
      : in_(arguments),
        combiner_(arguments.combiner),
        lanes_(blocking.lanes),
        capacity_(blocking.tile_elements),
        task_tiles_(std::max(blocking.task_elements / capacity_, 1)),
        margin_(std::max(lanes_, kMaxChannels)),
        row_(in_.x.size * in_.channels),
        plane_(row_ * in_.y.size),
        total_(u32(plane_) * u32(in_.z.size) * u32(in_.volumes)) {
    s_.stored_elements = capacity_ + 2 * margin_;
  }

  TileStages build() {
    define_edges();
    define_columns();
    define_output();
    return s_;
  }

 private:
  Expr tile_start(const Expr& tile, const Expr& task) const {
    return deferred(u32(task * task_tiles_ + tile) * capacity_);
  }
  // Elements from a tile's start to the tensor's end, as far as that can matter.
  Expr remaining(const Expr& tile, const Expr& task) const {
    return deferred(i32(min(total_ - tile_start(tile, task), capacity_ + 2 * kMaxPlane)));
  }

  // The table runs a vector past the plane's end, so that it can be read from any phase.
  void define_edges() {
    const auto take = [](Expr& rest, const Expr& extent) {
      const Expr whole = std::exchange(rest, i32((rest + 0.5F) * deferred(1.0F / extent)));
      return whole - rest * extent;
    };
    RDom at(0, lanes_, 0, deferred(plane_ / lanes_ + 2), "edge");
    Expr rest = at.y * lanes_ + at.x;
    take(rest, in_.channels);
    const Expr x = take(rest, in_.x.size);
    const Expr y = take(rest, in_.y.size);
    Expr edges = select(x == 0, kLeft, 0) | select(x == in_.x.size - 1, kRight, 0) |
                 select(y == 0, kTop, 0) | select(y == in_.y.size - 1, kBottom, 0);
    if (!combiner_.is_max()) edges = edges | i32(in_.x.divisor(x) * in_.y.divisor(y)) << kDivisorShift;
    const Type type = UInt(combiner_.lane_type().bits());
    s_.edges = Func("edges");
    s_.edges(s_.element) = undef(type);
    s_.edges(unsafe_promise_clamped(at.y * lanes_ + at.x, 0, kMaxPlane + 2 * lanes_ - 1)) = cast(type, edges);
  }

  Expr edges_at(const Expr& offset, const Expr& lane, const Expr& tile, const Expr& task) const {
    Expr start = tile_start(tile, task);
    const Divisor plane(plane_);
    Expr index = u32(plane.take_from(start) + margin_ * plane_ + offset);
    return s_.edges(unsafe_promise_clamped(plane.take_from(index) + lane, 0, kMaxPlane + 2 * lanes_ - 1));
  }

  Expr around(const Expr& before, const Expr& middle, const Expr& after, const Expr& edges,
              Edge first) const {
    const auto joined = [&](const Expr& total, const Expr& other, int edge) {
      return combiner_.combine(total, select((edges & edge) == 0, other, combiner_.identity()));
    };
    return joined(joined(middle, before, first), after, 2 * first);
  }

  // The row that holds a tile's first element, and that element's place in it.
  std::pair<Expr, Expr> corner(const Expr& tile, const Expr& task) const {
    Expr row = tile_start(tile, task);
    const Expr element = Divisor(row_).take_from(row);
    return {element, unchecked(i32(row))};
  }

  // Only a vector near either end of the tensor has its loads masked.
  void define_columns() {
    const Var lane("lane"), vector("vector");
    const Expr offset = vector * lanes_ - margin_;
    const Expr ahead = remaining(s_.tile, s_.task);
    const Expr behind = deferred(i32(min(tile_start(s_.tile, s_.task), 2 * kMaxPlane)));
    const Expr is_inside = deferred(offset >= row_ - behind && offset <= ahead - row_ - lanes_);
    const auto [element, row] = corner(s_.tile, s_.task);
    s_.column = {Func("column"), lanes_};
    Func& column = s_.column.func;
    column(lane, vector, s_.tile, s_.task) = combiner_.identity();
    for (const bool masked : {false, true}) {
      const RDom once = only_if(masked ? !is_inside : is_inside);
      std::vector<Expr> terms;
      for (const int down : {-1, 0, 1}) {
        const Expr place = offset + down * row_ + lane + once;
        terms.push_back(masked ? in_.term_if(place >= -behind && place < ahead, element + place, row)
                               : in_.term(element + place, row));
      }
      column(lane, vector, s_.tile, s_.task) =
          around(terms[0], terms[1], terms[2], edges_at(offset, lane, s_.tile, s_.task), kTop);
    }

    RDom at(0, lanes_, 0, s_.stored_elements / lanes_, "down");
    at.where(at.y < deferred(divided_up(min(ahead, capacity_) + 2 * margin_, lanes_)));
    s_.columns = Func("columns");
    s_.columns(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    s_.columns(at.y * lanes_ - margin_ + at.x, s_.tile, s_.task) = column(at.x, at.y, s_.tile, s_.task);
  }

  void define_output() {
    const Expr tiles = deferred(i32((total_ - 1) / capacity_ + 1));
    RDom place(0, lanes_, 0, capacity_ / lanes_, 0, task_tiles_, 0, deferred(divided_up(tiles, task_tiles_)), "place");
    s_.each_tile = place.z;
    s_.each_task = place.w;
    const Expr offset = place.y * lanes_;
    place.where(place.z < deferred(tiles - place.w * task_tiles_));
    place.where(place.y < deferred(divided_up(remaining(place.z, place.w), lanes_)));
    place.where(likely(place.x < deferred(remaining(place.z, place.w) - offset)));
    const auto column = [&](int along) {
      const Expr index = offset + place.x + along * in_.channels;
      return s_.columns(unsafe_promise_clamped(index, -margin_, capacity_ + margin_ - 1), place.z, place.w);
    };
    const Expr edges = edges_at(offset, place.x, place.z, place.w);
    const auto [element, row] = corner(place.z, place.w);
    s_.output = Func("output");
    s_.output(s_.element, s_.tile) = undef(in_.src.type());
    s_.output(unchecked(element + offset + place.x), row) = combiner_.finish(
        around(column(-1), column(0), column(1), edges, kLeft), u32(edges >> kDivisorShift));
  }

  TileStages s_;
  const PoolArguments& in_;
  const Combiner& combiner_;
  int lanes_, capacity_, task_tiles_, margin_;
  Expr row_, plane_, total_;
};

}  // namespace

TileStages pool_flat(const PoolArguments& in, const PoolBlocking& blocking) {
  return Builder(in, blocking).build();
}

}  // namespace sylvite::gen
