// A tile is a segment of one output row, a band of rows, or whole slices. Its rows lie end to end,
// so that the pass across them fills its vectors however narrow they are. Wherever a row ends
// inside a vector, the store runs on, and the next row overwrites the excess.
#include "generators/divisor.h"
#include "generators/pool/pool.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kUnrolledRows = 3;
constexpr int kPixelLanes = 4;  // Where windows are picked out a pixel at a time.

struct Tile {
  Expr x, y, slice;  // Its first output; slices run on through the volumes.
  Expr width, height, slices;
};

class Builder {
 public:
  Builder(const PoolArguments& arguments, PoolForm form, const PoolBlocking& blocking)
      : in_(arguments),
        combiner_(arguments.combiner),
        lanes_(blocking.lanes),
        step_(form == PoolForm::rows2 ? 2 : 1),
        picks_pixels_(form == PoolForm::rows),
        capacity_(blocking.tile_elements),
        all_slices_(in_.z.outputs * in_.volumes) {
    const Expr spare_pixels = capacity_ / in_.channels - in_.x.span();
    width_ = deferred(min(spare_pixels / in_.x.stride + 1, in_.x.outputs));
    pitch_ = deferred(divided_up(reach(width_), step_) * step_);
    const Expr rows = deferred(select(width_ < in_.x.outputs, 1, max(capacity_ / pitch_, 1)));
    height_ = deferred(min(rows, in_.y.outputs));
    slices_ = deferred(rows / height_);
    segments_ = deferred(divided_up(in_.x.outputs, width_));
    bands_ = deferred(divided_up(in_.y.outputs, height_));
    tiles_ = deferred(segments_ * bands_ * divided_up(all_slices_, slices_));
    const Expr reads = cast<float>(pitch_ * rows) * min(in_.y.window, in_.y.stride) *
                       min(in_.z.window, in_.z.stride);
    task_tiles_ = deferred(i32(blocking.task_elements / reads) + 1);
    s_.stored_elements = capacity_ + 4 * lanes_;
    tile_ = tile_at(s_.tile, s_.task);
    // Before the row's first element, where there is padding.
    origin_ = deferred(in_.x.start(tile_.x) * in_.channels);
  }

  TileStages build() {
    define_columns();
    fill_padding();
    define_windows();
    define_output();
    return s_;
  }

 private:
  // The elements under this many windows.
  Expr reach(const Expr& outputs) const {
    return ((outputs - 1) * in_.x.stride + in_.x.span()) * in_.channels;
  }
  Expr row_length() const { return in_.x.size * in_.channels; }
  Expr staged(const Expr& index) const {
    return unsafe_promise_clamped(index, -lanes_, s_.stored_elements - lanes_ - 1);
  }

  Tile tile_at(const Expr& tile, const Expr& task) const {
    Expr rest = u32(task * task_tiles_ + tile);
    const Expr x = deferred(Divisor(segments_).take_from(rest) * width_);
    const Expr y = deferred(Divisor(bands_).take_from(rest) * height_);
    const Expr slice = deferred(i32(rest) * slices_);
    return {x,
            y,
            slice,
            deferred(min(in_.x.outputs - x, width_)),
            deferred(min(in_.y.outputs - y, height_)),
            deferred(min(all_slices_ - slice, slices_))};
  }

  Expr begin() const { return deferred(max(origin_, 0)); }
  Expr end() const { return deferred(min(origin_ + reach(tile_.width), row_length())); }
  Expr first_element(const Expr& vector) const {
    return deferred(min(begin() + vector * lanes_, max(row_length() - lanes_, 0)));
  }

  void define_column() {
    const Var lane("lane"), vector("vector"), row("row"), slice("slice");
    const std::vector<Var> vars = {lane, vector, row, slice, s_.tile, s_.task};
    Expr volume = u32(tile_.slice + slice);
    const Expr z = Divisor(in_.z.outputs).take_from(volume);
    const Expr y = tile_.y + row;
    const Expr top = deferred(in_.src_row(i32(volume), in_.z.first(z), 0)) + in_.y.first(y);
    const Expr rows = in_.y.count(y);
    const Expr slices = in_.z.count(z);
    const Expr element = first_element(vector) + lane;

    // A vector may run past a short row only into other rows.
    const Expr all_rows = in_.volumes * in_.z.size * in_.y.size;
    const Expr safe_rows = deferred(
        select(row_length() >= lanes_, all_rows, in_.src_is_dense, all_rows - lanes_ / row_length(), 0));
    const Expr slice_rows = deferred(in_.z.dilation * select(in_.z.window > 1, in_.y.size, 0));
    const Expr is_safe =
        deferred(top + (rows - 1) * in_.y.dilation < deferred(safe_rows - (slices - 1) * slice_rows));

    const auto src_row = [&](const Expr& down, const Expr& deep) {
      return top + down * in_.y.dilation + deep * slice_rows;
    };
    s_.column = {Func("column"), lanes_};
    Func& column = s_.column.func;
    column(vars) = combiner_.identity();
    const Expr unrolled = deferred(select(is_safe && rows > 1, min(rows, kUnrolledRows), 0));
    for (int count = 2; count <= kUnrolledRows; ++count) {
      Expr total = in_.term(element, src_row(only_if(unrolled == count), 0));
      for (int i = 1; i < count; ++i) total = combiner_.combine(total, in_.term(element, src_row(i, 0)));
      column(vars) = total;
    }
    for (const bool masked : {false, true}) {
      const Expr applies = masked ? !is_safe : is_safe && (unrolled < rows || slices > 1);
      RDom tap(0, in_.y.window, 0, in_.z.window, masked ? "masked_tap" : "tap");
      tap.where(tap.y < deferred(select(applies, slices, 0)));
      tap.where(tap.x >= deferred(select(tap.y == 0, unrolled, 0)));
      tap.where(tap.x < rows);
      const Expr at = src_row(tap.x, tap.y);
      column(vars) = combiner_.combine(
          column(vars), masked ? in_.term_if(lane < row_length(), element, at) : in_.term(element, at));
    }
  }

  void define_columns() {
    define_column();
    RDom at(0, lanes_, 0, capacity_ / lanes_, 0, height_, 0, slices_, "down");
    at.where(at.y < deferred(divided_up(end() - begin(), lanes_)));
    at.where(at.z < tile_.height);
    at.where(at.w < tile_.slices);
    s_.columns = Func("columns");
    s_.columns(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    const Expr row_start = deferred((at.w * height_ + at.z) * pitch_ - origin_);
    s_.columns(staged(row_start + first_element(at.y) + at.x), s_.tile, s_.task) =
        s_.column.func(at.x, at.y, at.z, at.w, s_.tile, s_.task);
  }

  void fill_padding() {
    const Expr before = deferred(begin() - origin_);
    RDom cell(0, capacity_, 0, capacity_, "padding");
    cell.where(cell.x < deferred(tile_.height * tile_.slices));
    cell.where(cell.y < deferred(reach(tile_.width) - (end() - begin())));
    const Expr element = deferred(select(cell.y < before, cell.y, cell.y + end() - begin()));
    s_.columns(staged(cell.x * pitch_ + element), s_.tile, s_.task) = combiner_.identity();
  }

  // At every `step_` elements, whether or not a window starts there.
  void define_windows() {
    const Var lane("lane"), vector("vector");
    const std::vector<Var> vars = {lane, vector, s_.tile, s_.task};
    const auto cell = [&](const Expr& along) {
      const Expr element = (vector * lanes_ + lane) * step_ + along * in_.x.dilation * in_.channels;
      return s_.columns(staged(element), s_.tile, s_.task);
    };
    s_.across = {Func("across"), lanes_};
    Func& across = s_.across.func;
    const Expr two = combiner_.combine(cell(0), cell(1));
    across(vars) = branch(in_.x.window > 2, combiner_.combine(two, cell(2)),
                          branch(in_.x.window > 1, two, cell(0)));
    const RDom tap(3, in_.x.window - 3, "along");
    across(vars) = combiner_.combine(across(vars), cell(tap));

    const Expr last_row = (tile_.height * tile_.slices - 1) * pitch_;
    const Expr starts = (last_row + reach(tile_.width) - in_.x.span() * in_.channels) / step_ + in_.channels;
    RDom at(0, lanes_, 0, capacity_ / lanes_, "window");
    at.where(at.y < deferred(divided_up(starts, lanes_)));
    s_.windows = Func("windows");
    s_.windows(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    s_.windows(at.y * lanes_ + at.x, s_.tile, s_.task) = across(at.x, at.y, s_.tile, s_.task);
  }

  // `x` may differ between lanes, but its divisor seldom does.
  Expr finished(const Expr& total, const Expr& x, const Expr& other_axes) const {
    const Expr exact = combiner_.finish(total, in_.x.divisor(x) * other_axes);
    if (picks_pixels_ || combiner_.is_max()) return exact;
    const Expr is_uniform = deferred(in_.x.divisor(0) == u32(in_.x.window) &&
                                     in_.x.divisor(in_.x.outputs - 1) == u32(in_.x.window));
    return branch(is_uniform, combiner_.finish(total, u32(in_.x.window) * other_axes), exact);
  }

  void define_output() {
    const int lanes = picks_pixels_ ? kPixelLanes : lanes_;
    RDom place({{0, lanes},
                {0, capacity_ / lanes},
                {0, picks_pixels_ ? width_ : 1},
                {0, height_},
                {0, slices_},
                {0, task_tiles_},
                {0, deferred(divided_up(tiles_, task_tiles_))}},
               "place");
    const RVar lane = place[0], vector = place[1], pixel = place[2], row = place[3], slice = place[4];
    s_.each_tile = place[5];
    s_.each_task = place[6];
    const Tile tile = tile_at(s_.each_tile, s_.each_task);
    const Expr length = deferred(tile.width * in_.channels);
    const Expr tile_row = slice * height_ + row;
    const Expr start = pixel * in_.channels + vector * lanes;
    const Expr room = deferred(length * select(in_.dst_is_dense, tile.height * tile.slices - tile_row, 1));
    place.where(s_.each_tile < deferred(tiles_ - s_.each_task * task_tiles_));
    place.where(slice < tile.slices);
    place.where(row < tile.height);
    if (picks_pixels_) place.where(pixel < tile.width);
    place.where(vector < deferred(divided_up(picks_pixels_ ? in_.channels : length, lanes)));
    place.where(likely(lane < deferred(room - start)));

    const Expr source = tile_row * deferred(pitch_ / step_) + pixel * in_.x.stride * in_.channels + vector * lanes;
    const Expr total = s_.windows(staged(deferred(source) + lane), s_.each_tile, s_.each_task);
    const Expr x = picks_pixels_ ? pixel : i32(Divisor(in_.channels).quotient(u32(start + lane)));
    Expr volume = u32(tile.slice + slice);
    const Expr other_axes = deferred(in_.z.divisor(Divisor(in_.z.outputs).take_from(volume))) *
                            deferred(in_.y.divisor(tile.y + row));
    s_.output = Func("output");
    s_.output(s_.element, s_.tile) = undef(in_.src.type());
    s_.output(unchecked(deferred(tile.x * in_.channels) + start + lane),
              unchecked(deferred((tile.slice + slice) * in_.y.outputs + tile.y) + row)) =
        finished(total, tile.x + x, other_axes);
  }

  TileStages s_;
  const PoolArguments& in_;
  const Combiner& combiner_;
  int lanes_, step_;
  bool picks_pixels_;
  int capacity_;
  Expr all_slices_;
  Expr width_, height_, slices_, pitch_;  // Of a whole tile.
  Expr segments_, bands_, tiles_, task_tiles_;
  Tile tile_;
  Expr origin_;
};

}  // namespace

TileStages pool_by_rows(const PoolArguments& in, PoolForm form, const PoolBlocking& blocking) {
  return Builder(in, form, blocking).build();
}

}  // namespace sylvite::gen
