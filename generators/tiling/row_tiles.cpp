// A tile is a segment of one output row, a band of rows, or whole slices. Its rows lie end to end,
// so that the pass across them fills its vectors however narrow they are. Wherever a row ends
// inside a vector, the store runs on, and the next row overwrites the excess.
#include "generators/tiling/row_tiles.h"

#include "generators/pipeline/divisor.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kPixelLanes = 4;  // Where windows are picked out a pixel at a time.

struct Tile {
  Expr x, y, slice;  // Its first output; slices run on through the volumes.
  Expr width, height, slices;
};

class Builder {
 public:
  Builder(const WindowArguments& arguments, const WindowBlocking& blocking, int stride)
      : in_(arguments),
        combiner_(arguments.combiner),
        lanes_(blocking.lanes),
        step_(std::max(stride, 1)),
        picks_pixels_(stride == 0),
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
    if (picks_pixels_) pick_pixels();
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
    return deferred(min(begin() + vector * lanes_, deferred(max(row_length() - lanes_, 0))));
  }

  // (first real slice's first row, real slices) of a slice of the tile.
  std::pair<Expr, Expr> depth_of(const Expr& slice) const {
    Expr volume = u32(tile_.slice + slice);
    const Expr z = Divisor(in_.z.outputs).take_from(volume);
    return {deferred(in_.src_row(i32(volume), in_.z.first(z), 0)), in_.z.count(z)};
  }

  // The tile's slices that can be read by whole vectors, which may run past a short row only into
  // other rows.
  Expr safe_slices() const {
    const Expr volume_length =
        min(min(row_length(), lanes_) * min(in_.y.size, lanes_) * min(in_.z.size, lanes_), lanes_);
    const Expr last_volumes = select(row_length() >= lanes_, 0, in_.src_is_dense,
                                     divided_up(lanes_, volume_length), in_.volumes);
    return deferred(
        clamp(deferred(max(in_.volumes - last_volumes, 0) * in_.z.outputs) - tile_.slice, 0,
              tile_.slices));
  }

  std::vector<Var> column_vars() const { return {lane_, vector_, row_, slice_, s_.tile, s_.task}; }

  // Adds an update that stores `column`, for the tile's slices from `first` to before `last`.
  void store_columns(const Func& column, const Expr& first, const Expr& last, int most_vectors) {
    RDom at(0, lanes_, 0, most_vectors, 0, height_, 0, slices_,
            "down" + std::to_string(s_.column.size()));
    if (most_vectors > 1) at.where(at.y < deferred(divided_up(end() - begin(), lanes_)));
    at.where(at.z < tile_.height);
    at.where(at.w >= deferred(first) && at.w < deferred(last));
    const Expr row_start = deferred(at.w * height_ * pitch_ - origin_) + at.z * pitch_;
    s_.columns(staged(row_start + first_element(at.y) + at.x), s_.tile, s_.task) =
        column(at.x, at.y, at.z, at.w, s_.tile, s_.task);
    s_.column.push_back({column, lanes_});
  }

  // A row outside is replaced by one of the window's own, which a max does not mind.
  Func tuned_column(int height, bool may_be_deep) const {
    const auto [first_row, slices] = depth_of(slice_);
    const auto in_slice = [&, first_row = first_row](const Expr& deep) {
      std::vector<Expr> terms;
      for (int down = 0; down < height; ++down) {
        const Expr y = in_.y.start(tile_.y + row_) + down;
        const Expr kept = down == 0            ? max(y, 0)
                          : down == height - 1 ? min(y, in_.y.size - 1)
                                               : clamp(y, 0, in_.y.size - 1);
        const Expr term = in_.term(first_element(vector_) + lane_,
                                   first_row + deep * in_.y.size + deferred(kept));
        terms.push_back(
            combiner_.is_max() ? term : select(deferred(kept == y), term, combiner_.identity()));
      }
      return combiner_.combine(terms);
    };
    Func column("tuned_column");
    column(column_vars()) = in_slice(0);
    if (!may_be_deep) return column;
    RDom deep(1, in_.z.window - 1, "deep");
    deep.where(deep < slices);
    column(column_vars()) = combiner_.combine(column(column_vars()), in_slice(deep));
    return column;
  }

  // The four meet first, which makes the chain of additions, and so its error, a quarter as long.
  Expr with_four(const Expr& total, const std::function<Expr(int)>& cell) const {
    const auto pair = [&](int first) { return combiner_.combine(cell(first), cell(first + 1)); };
    return combiner_.combine(total, combiner_.combine(pair(0), pair(2)));
  }

  Func any_column(bool masked) const {
    const auto [first_row, slices] = depth_of(slice_);
    const Expr y = tile_.y + row_;
    const Expr element = first_element(vector_) + lane_, rows = in_.y.count(y);
    const auto cell = [&, first_row = first_row](const Expr& down, const Expr& deep) {
      const Expr at =
          first_row + deep * in_.z.dilation * in_.y.size + in_.y.first(y) + down * in_.y.dilation;
      return masked ? in_.term_if(lane_ < row_length(), element, at) : in_.term(element, at);
    };
    RDom four(0, in_.y.window / 4, 0, in_.z.window, "four"), rest(0, 3, 0, in_.z.window, "rest");
    four.where(four.x < deferred(rows >> 2));
    four.where(four.y < slices);
    rest.where(rest.x < deferred(rows & 3));
    rest.where(rest.y < slices);
    Func column("any_column");
    column(column_vars()) = combiner_.identity();
    column(column_vars()) =
        with_four(column(column_vars()), [&](int i) { return cell(4 * four.x + i, four.y); });
    column(column_vars()) =
        combiner_.combine(column(column_vars()), cell(deferred(rows & ~3) + rest.x, rest.y));
    return column;
  }

  void define_columns() {
    s_.columns = Func("columns");
    s_.columns(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    const Expr safe = safe_slices();
    const int vectors = capacity_ / lanes_;
    const Expr is_narrow = row_length() <= lanes_ && in_.z.window == 1;
    Expr untuned = Internal::const_true();
    for (const int height : picks_pixels_ ? std::vector<int>() : std::vector{2, 3}) {
      const Expr applies = in_.y.window == height;
      store_columns(tuned_column(height, false), 0, select(applies && is_narrow, safe, 0), 1);
      store_columns(tuned_column(height, true), 0, select(applies && !is_narrow, safe, 0), vectors);
      untuned = untuned && !applies;
    }
    store_columns(any_column(false), 0, select(untuned, safe, 0), vectors);
    store_columns(any_column(true), safe, tile_.slices, 1);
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
    across(vars) = cell(0);
    across(vars) = combiner_.combine(across(vars), cell(1 + only_if(in_.x.window == 2)));
    across(vars) = combiner_.combine({across(vars), cell(1 + only_if(in_.x.window > 2)), cell(2)});
    const Expr fours = deferred(max(in_.x.window - 3, 0) >> 2);
    const RDom four(0, fours, "four"), rest(0, deferred(in_.x.window - 3 - 4 * fours), "rest");
    across(vars) = with_four(across(vars), [&](int i) { return cell(3 + 4 * four + i); });
    across(vars) = combiner_.combine(across(vars), cell(3 + 4 * fours + rest));

    const Expr last_row = (tile_.height * tile_.slices - 1) * pitch_;
    const Expr starts =
        (last_row + reach(tile_.width) - in_.x.span() * in_.channels) / step_ + in_.channels;
    RDom at(0, lanes_, 0, capacity_ / lanes_, "window");
    at.where(at.y < deferred(divided_up(starts, lanes_)));
    s_.windows = Func("windows");
    s_.windows(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    s_.windows(at.y * lanes_ + at.x, s_.tile, s_.task) = across(at.x, at.y, s_.tile, s_.task);
  }

  // Lays the windows that are wanted side by side, so that whole vectors finish them. A pixel's
  // last vector runs on into the next pixel, and so goes first.
  void pick_pixels() {
    RDom at(0, kPixelLanes, 0, width_, 0, deferred(divided_up(in_.channels, kPixelLanes)), 0,
            capacity_, "pick");
    at.where(at.y < tile_.width);
    at.where(at.w < deferred(tile_.height * tile_.slices));
    const Expr channel = deferred(((in_.channels - 1) / kPixelLanes - at.z) * kPixelLanes);
    const Expr to = deferred(at.w * tile_.width * in_.channels + channel) + at.y * in_.channels;
    const Expr from =
        deferred(at.w * pitch_ + channel) + at.y * deferred(in_.x.stride * in_.channels);
    s_.picked = Func("picked");
    s_.picked(s_.element, s_.tile, s_.task) = undef(combiner_.narrow());
    s_.picked(staged(to + at.x), s_.tile, s_.task) =
        s_.windows(staged(from + at.x), s_.tile, s_.task);
  }

  // `x` may differ between lanes.
  Expr finished(const Expr& total, const Expr& x, const Expr& dst_row) const {
    Expr rest = u32(dst_row);
    const Expr y = Divisor(in_.y.outputs).take_from(rest);
    const Expr z = Divisor(in_.z.outputs).take_from(rest);
    const Expr divisor = in_.x.divisor(x) * deferred(in_.y.divisor(y) * in_.z.divisor(z));
    const Expr narrow = in_.finish(total, divisor);
    if (combiner_.is_max() || total.type() != Int(32)) return narrow;
    return branch(deferred(in_.window_cells() < 1024), narrow,
                  combiner_.finish(combiner_.widen(total), divisor));
  }

  void define_output() {
    RDom place({{0, lanes_},
                {0, capacity_ / lanes_},
                {0, capacity_},
                {0, task_tiles_},
                {0, deferred(divided_up(tiles_, task_tiles_))}},
               "place");
    const RVar lane = place[0], vector = place[1], row = place[2];
    s_.each_tile = place[3];
    s_.each_task = place[4];
    const Tile tile = tile_at(s_.each_tile, s_.each_task);
    const Expr length = deferred(tile.width * in_.channels);
    const Expr rows = deferred(tile.height * tile.slices);
    const Expr start = vector * lanes_;
    const Expr room = deferred(select(in_.dst_is_dense, length * rows, length)) -
                      row * deferred(select(in_.dst_is_dense, length, 0));
    place.where(s_.each_tile < deferred(tiles_ - s_.each_task * task_tiles_));
    place.where(row < rows);
    place.where(vector < deferred(divided_up(length, lanes_)));
    place.where(likely(lane < deferred(room - start)));

    const Expr source = row * (picks_pixels_ ? length : deferred(pitch_ / step_)) + start;
    const Expr total =
        (picks_pixels_ ? s_.picked : s_.windows)(staged(source + lane), s_.each_tile, s_.each_task);
    const Expr x = i32(Divisor(in_.channels).quotient(u32(start + lane)));
    const Expr dst_row = deferred(tile.slice * in_.y.outputs + tile.y) + row;
    s_.output = Func("output");
    const Expr result = finished(total, tile.x + x, dst_row);
    s_.output(s_.element, s_.tile) = undef(result.type());
    s_.output(unchecked(deferred(tile.x * in_.channels) + start + lane), unchecked(dst_row)) =
        result;
  }

  TileStages s_;
  Var lane_{"lane"}, vector_{"vector"}, row_{"row"}, slice_{"slice"};
  const WindowArguments& in_;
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

TileStages walk_by_row_tiles(const WindowArguments& in, const WindowBlocking& blocking,
                             int stride) {
  return Builder(in, blocking, stride).build();
}

}  // namespace sylvite::gen
