// A tile of whole planes is one long row. A cell's neighbours lie a pixel and a row away, and a
// table says which of them are across an edge.
#include <functional>

#include "generators/fast_paths/pool/forms.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kTileElements = 2048;  // Also the table's size, which every call pays for.
constexpr int kMaxChannels = 16;
enum Edge { kLeft = 1, kRight = 2, kTop = 4, kBottom = 8, kDivisorShift = 4 };

class Builder {
 public:
  Builder(const WindowArguments& arguments, const WindowBlocking& blocking)
      : in_(arguments),
        combiner_(arguments.combiner),
        lanes_(blocking.lanes),
        task_tiles_(std::max(blocking.task_elements / kTileElements, 1)),
        row_(deferred(in_.x.size * in_.channels)),
        all_rows_(deferred(in_.y.size * in_.z.size * in_.volumes)),
        tile_rows_(deferred(min(kTileElements / (row_ * in_.y.size) * in_.y.size, all_rows_))) {
    s_.stored_elements = kTileElements + 2 * margin();
  }

  TileStages build() {
    define_edges();
    define_columns();
    define_output();
    return s_;
  }

 private:
  int margin() const { return std::max(lanes_, kMaxChannels); }
  Expr first_row(const Expr& tile, const Expr& task) const {
    return deferred((task * task_tiles_ + tile) * tile_rows_);
  }
  // The elements in a number of rows, as far as that can matter to one tile.
  Expr elements_in(const Expr& rows, const Expr& most_rows) const {
    return deferred(min(rows, most_rows) * row_);
  }

  void define_edges() {
    const auto take = [](Expr& rest, const Expr& extent) {
      const Expr whole = std::exchange(rest, i32((rest + 0.5F) * deferred(1.0F / extent)));
      return whole - rest * extent;
    };
    RDom at(0, lanes_, 0, deferred(divided_up(tile_rows_ * row_, lanes_)), "edge");
    const Expr element = unsafe_promise_clamped(at.y * lanes_ + at.x, 0, kTileElements - 1);
    Expr rest = element;
    take(rest, in_.channels);
    const Expr x = take(rest, in_.x.size);
    const Expr y = take(rest, in_.y.size);
    Expr edges = select(x == 0, kLeft, 0) | select(x == in_.x.size - 1, kRight, 0) |
                 select(y == 0, kTop, 0) | select(y == in_.y.size - 1, kBottom, 0);
    if (!combiner_.is_max())
      edges = edges | i32(in_.x.divisor(x) * in_.y.divisor(y)) << kDivisorShift;
    const Type type = UInt(combiner_.lane_type().bits());
    s_.edges = Func("edges");
    s_.edges(s_.element) = undef(type);
    s_.edges(element) = cast(type, edges);
  }

  // `cell` is given -1, 0 or 1.
  Expr around(const std::function<Expr(int)>& cell, const Expr& element, Edge before) const {
    const Expr edges = s_.edges(unsafe_promise_clamped(element, 0, kTileElements - 1));
    return combiner_.combine({select((edges & before) == 0, cell(-1), combiner_.identity()),
                              select((edges & 2 * before) == 0, cell(1), combiner_.identity()),
                              cell(0)});
  }

  // Only the vectors near either end of the tensor have their loads masked.
  void define_columns() {
    const Expr top = first_row(s_.tile, s_.task);
    const Expr behind = elements_in(top, 1);
    const Expr ahead = elements_in(all_rows_ - top, 2 * kTileElements);
    const Expr vectors = deferred(divided_up(elements_in(all_rows_ - top, tile_rows_), lanes_));
    const Expr first_plain = deferred(min(divided_up(row_ - behind, lanes_), vectors));
    const Expr plain = deferred(max(min((ahead - row_) / lanes_, vectors) - first_plain, 0));
    s_.columns = Func("columns");
    s_.columns(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    for (const bool masked : {false, true}) {
      RDom at(0, lanes_, 0, kTileElements / lanes_, masked ? "near_end" : "down");
      at.where(at.y < (masked ? deferred(vectors - plain) : plain));
      const Expr vector =
          masked ? deferred(select(at.y < first_plain, at.y, at.y + plain)) : first_plain + at.y;
      const Expr element = unsafe_promise_clamped(vector * lanes_ + at.x, 0, kTileElements - 1);
      const auto cell = [&](int down) {
        const Expr place = element + down * row_;
        return masked ? in_.term_if(place >= -behind && place < ahead, place, top)
                      : in_.term(place, top);
      };
      s_.columns(element, s_.tile, s_.task) = around(cell, element, kTop);
    }
  }

  void define_output() {
    const Expr tiles = deferred(divided_up(all_rows_, tile_rows_));
    RDom place(0, lanes_, 0, kTileElements / lanes_, 0, task_tiles_, 0,
               deferred(divided_up(tiles, task_tiles_)), "place");
    s_.each_tile = place.z;
    s_.each_task = place.w;
    const Expr top = first_row(place.z, place.w);
    const Expr length = elements_in(all_rows_ - top, tile_rows_);
    const Expr element = place.y * lanes_ + place.x;
    place.where(place.z < deferred(tiles - place.w * task_tiles_));
    place.where(place.y < deferred(divided_up(length, lanes_)));
    place.where(likely(element < length));
    const auto cell = [&](int along) {
      const Expr index = element + along * in_.channels;
      return s_.columns(unsafe_promise_clamped(index, -margin(), kTileElements + margin() - 1),
                        place.z, place.w);
    };
    const Expr total = around(cell, element, kLeft);
    const Expr exact = combiner_.finish(total, u32(s_.edges(element) >> kDivisorShift));
    s_.output = Func("output");
    s_.output(s_.element, s_.tile) = undef(in_.src.type());
    s_.output(element, unchecked(top)) =
        combiner_.is_max() ? exact
                           : branch(in_.has_one_divisor(), combiner_.finish(total, u32(9)), exact);
  }

  TileStages s_;
  const WindowArguments& in_;
  const Combiner& combiner_;
  int lanes_, task_tiles_;
  Expr row_, all_rows_, tile_rows_;
};

}  // namespace

TileStages pool_small_planes(const WindowArguments& in, const WindowBlocking& blocking) {
  return Builder(in, blocking).build();
}

}  // namespace sylvite::gen
