// Two vectors of a row are combined down and deep, and then split into their even and odd elements.
// A window of three also needs the next even element, so there the last lane is not kept. Wherever
// a row ends inside a vector, the store runs on, and the next row overwrites the excess.
#include "generators/fast_paths/pool/forms.h"
#include "generators/pipeline/divisor.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

// Each has a loop nest of its own, since working out addresses for the others would cost a narrow
// row more than its arithmetic. The first two are for away from the tensor's ends, and unless
// depth is favoured, for one slice.
enum Path { kTwoHigh, kThreeHigh, kAny, kPaths };

// An item: some output rows of one slice.
struct Band {
  Expr y, rows, z, volume;
};

class Builder {
 public:
  Builder(const WindowArguments& arguments, const WindowBlocking& blocking, bool favours_depth)
      : in_(arguments),
        combiner_(arguments.combiner),
        lanes_(blocking.lanes),
        favours_depth_(favours_depth),
        step_(deferred(lanes_ + 2 - in_.x.window)) {
    const Expr row_reads =
        cast<float>(in_.x.size) * min(in_.y.window, in_.y.stride) * min(in_.z.window, in_.z.stride);
    const Expr task_rows = deferred(i32(blocking.task_elements / row_reads) + 1);
    band_rows_ = deferred(min(task_rows, in_.y.outputs));
    bands_ = deferred(divided_up(in_.y.outputs, band_rows_));
    items_ = deferred(u32(bands_) * u32(in_.z.outputs) * u32(in_.volumes));
    task_items_ = deferred(task_rows / band_rows_);
    band_ = band_at(s_.item, s_.task);
    left_ = in_.x.start(s_.vector * step_);
  }

  WindowStages build() {
    define_columns();
    define_results();
    define_output();
    return s_;
  }

 private:
  std::vector<Var> vars() const { return {s_.lane, s_.row, s_.vector, s_.x, s_.item, s_.task}; }

  Band band_at(const Expr& item, const Expr& task) const {
    Expr rest = u32(task) * u32(task_items_) + u32(item);
    const Expr y = deferred(Divisor(bands_).take_from(rest) * band_rows_);
    const Expr z = Divisor(in_.z.outputs).take_from(rest);
    return {y, deferred(min(in_.y.outputs - y, band_rows_)), z, i32(rest)};
  }

  Expr first_row(const Band& band, const Expr& deep) const {
    return deferred(in_.src_row(band.volume, in_.z.first(band.z), 0)) + deep * in_.y.size;
  }
  Expr first_row(const Expr& deep) const { return first_row(band_, deep); }

  // A row outside is replaced by one of the window's own, which a max does not mind.
  Expr column(int height, const Expr& deep) const {
    std::vector<Expr> terms;
    for (int down = 0; down < height; ++down) {
      const Expr y = in_.y.start(band_.y + s_.x) + down;
      const Expr raised = down == height - 1 ? y : max(y, 0);
      const Expr kept = deferred(down == 0 ? raised : min(raised, in_.y.size - 1));
      const Expr term = in_.term(left_ + s_.lane, first_row(deep) + kept);
      terms.push_back(combiner_.is_max() ? term
                                         : select(deferred(kept == y), term, combiner_.identity()));
    }
    return combiner_.combine(terms);
  }

  Expr is_inside(const Expr& lane) const {
    const Type narrow = UInt(std::min(combiner_.narrow().bits(), 32));
    const Expr before = max(-left_, 0);
    return cast(narrow, lane) - deferred(cast(narrow, before)) <
           deferred(cast(narrow, min(in_.x.size - left_, 2 * lanes_) - before));
  }

  // A load may run past its row only into other rows.
  Expr has_spare_rows(const Band& band) const {
    const Expr spare = deferred(divided_up(2 * lanes_, in_.x.size));
    const Expr top = first_row(band, 0) + max(in_.y.start(band.y), 0);
    const Expr last_y = min(in_.y.start(band.y + band.rows - 1) + 2, in_.y.size - 1);
    const Expr bottom = first_row(band, in_.z.count(band.z) - 1) + last_y;
    const Expr last_safe = deferred(in_.src_row(in_.volumes, 0, 0) - spare);
    return deferred(in_.src_is_dense && (top >= spare || in_.x.pad == 0) && bottom < last_safe);
  }
  Expr can_load_whole() const {
    return deferred(has_spare_rows(band_) || (left_ >= 0 && left_ <= in_.x.size - 2 * lanes_));
  }
  Expr path_of(const Band& band) const {
    const Expr suits = favours_depth_ || in_.z.window == 1;
    return deferred(select(has_spare_rows(band) && suits, in_.y.window - 2, kAny));
  }

  void define_columns() {
    s_.totals = {Func("columns"), 2 * lanes_};
    Func& columns = s_.totals.func;
    columns(vars()) = combiner_.identity();
    for (const int height : {2, 3}) {
      const Expr applies = s_.row == kAny && deferred(can_load_whole() && in_.y.window == height);
      columns(vars()) = column(height, only_if(s_.row == height - 2 || applies));
      RDom deep(1, in_.z.window - 1, "deep" + std::to_string(height));
      const Expr is_own = favours_depth_ && s_.row == height - 2;
      deep.where((is_own || applies) && deep < in_.z.count(band_.z));
      columns(vars()) = combiner_.combine(columns(vars()), column(height, deep));
    }
    const Expr y = band_.y + s_.x;
    RDom tap(0, in_.y.window, 0, in_.z.window, "masked");
    tap.where(s_.row == kAny && !can_load_whole() && tap.y < in_.z.count(band_.z));
    tap.where(tap.x < in_.y.count(y));
    columns(vars()) =
        combiner_.combine(columns(vars()), in_.term_if(is_inside(s_.lane), left_ + s_.lane,
                                                       first_row(tap.y) + in_.y.first(y) + tap.x));
  }

  void define_results() {
    const LaneStage inside{Func("inside"), 2 * lanes_};
    const Expr column = s_.totals.func(vars());
    const Expr overhangs =
        deferred(in_.x.pad > 0 || in_.x.start(in_.x.outputs - 1) + in_.x.window > in_.x.size);
    inside.func(vars()) =
        branch(overhangs, select(is_inside(s_.lane), column, combiner_.identity()), column);
    s_.merges = {inside};
    const auto cell = [&](int along) {
      return inside.func(min(2 * s_.lane + along, 2 * lanes_ - 1), s_.row, s_.vector, s_.x, s_.item,
                         s_.task);
    };
    const Expr total = branch(in_.x.window == 3, combiner_.combine({cell(0), cell(1), cell(2)}),
                              combiner_.combine(cell(0), cell(1)));
    const Expr divisor = in_.x.divisor(s_.vector * step_ + s_.lane) *
                         deferred(in_.y.divisor(band_.y + s_.x) * in_.z.divisor(band_.z));
    s_.results = {Func("results"), lanes_};
    s_.results.func(vars()) = in_.finish(total, divisor);
  }

  void define_output() {
    RDom place({{0, lanes_},
                {0, deferred(divided_up(in_.x.outputs, step_))},
                {0, band_rows_},
                {0, kPaths},
                {0, task_items_},
                {0, deferred(i32((items_ - 1) / u32(task_items_) + 1))}},
               "place");
    s_.place = {place[0], place[3], place[1], place[2], place[4], place[5]};
    const auto& [lane, path, vector, row, item, task] = s_.place;
    const Band band = band_at(item, task);
    // A band has at most a task's elements, so this cannot overflow.
    const Expr further = deferred(select(in_.dst_is_dense, in_.x.outputs, 0));
    const Expr room = deferred(in_.x.outputs + (band.rows - 1) * further) - row * further;
    place.where(item < deferred(i32(min(items_ - u32(task) * u32(task_items_), u32(task_items_)))));
    place.where(path == path_of(band));
    place.where(row < band.rows);
    place.where(likely(lane < room - vector * step_));
    s_.output = Func("output");
    s_.output(s_.x, s_.row) = undef(s_.results.func.type());
    s_.output(unchecked(vector * step_ + lane),
              unchecked(deferred(in_.dst_row(band.volume, band.z, band.y)) + row)) =
        s_.results.func(lane, path, vector, row, item, task);
  }

  WindowStages s_;
  const WindowArguments& in_;
  const Combiner& combiner_;
  int lanes_;
  bool favours_depth_;
  Expr step_;  // Outputs kept from a vector.
  Expr band_rows_, bands_, items_, task_items_;
  Band band_;
  Expr left_;  // The first element loaded, which padding puts before the row's own.
};

}  // namespace

WindowStages pool_pairs(const WindowArguments& in, const WindowBlocking& blocking,
                        bool favours_depth) {
  return Builder(in, blocking, favours_depth).build();
}

}  // namespace sylvite::gen
