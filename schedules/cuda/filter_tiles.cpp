#include "schedules/cuda/filter_tiles.h"

#include "ops/filter_limits.h"
#include "schedules/cuda/group_totals.h"
#include "schedules/cuda/tile_rows.h"
#include "schedules/fused/filter_lines.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Internal::as_const_int;

constexpr int kThreads = 256, kMostRows = 16, kMostTotalsBytes = 41 * 1024;
// A thread works on so many rows at once, which share their loads and their taps.
constexpr int kGroupRows = 8;
constexpr int kMostSide = detail::kMostTapsByValue, kTableRows = kMostRows + kMostSide + 1;

// From this width on, a thread goes across for so many neighbouring pixels of one row. Those past
// the tile's last then still lie in its row, but read some elements beyond that.
constexpr int kRunPixels = 8, kSpareElements = 4 * kRunPixels;

class Builder {
 public:
  Builder(Code& code, const FilterJob& job, const SeparableFilter& filter)
      : code_(code), job_(job), filter_(filter) {
    const Exprs column =
        sample_total(filter.down, filter.rows.length, {Internal::make_zero(job.type)});
    column_type_ = column[0].type();
    values_ = static_cast<int>(column.size());
    total_type_ = sample_total(filter.across, filter.columns.length, column)[0].type();
    has_runs_ = !is_const(filter.columns.length);
    while (totals_bytes() + runs_bytes() > kMostTotalsBytes) rows_ /= 2;
    group_ = std::min(rows_, kGroupRows);
  }

  void write() {
    const Expr width = code_.let(kThreads / job_.channels + 1 - filter_.columns.length);
    const Expr across = code_.let(divided_up(job_.output_width, width));
    // A small image would leave SMs idle, and wait the longer for the rest.
    const Expr are_few = across * divided_up(job_.output_height, rows_) < multiprocessors(code_);
    const Expr height = code_.let(select(are_few, group_, rows_));
    const Exprs taps = taps_on_host();
    const int rows_end = totals_bytes() + TileRows::kBytesForRow * kTableRows;
    const int runs_start = (rows_end + 7) / 8 * 8 + 8 * static_cast<int>(taps.size());
    const Expr takes_runs = filter_.columns.length >= kRunPixels;
    const auto in_block = [&](const Launched& own) {
      thread_ = own.thread;
      totals_ = {own.shared, column_type_};
      const auto [band, column] = split(code_, own.block, across);
      top_ = code_.let(band * height);
      left_ = code_.let(column * width);
      const Expr outputs = code_.let(min(job_.output_width - left_, width));
      groups_ = code_.let(divided_up(min(job_.output_height - top_, height), group_));
      const TileRows rows(code_, job_, own, totals_bytes(), kTableRows, top_ - filter_.rows.anchor,
                          rows_ + filter_.rows.length - 1);
      if (!taps.empty())
        take_taps(taps, {own.shared, taps[0].type(), rows_end / taps[0].type().bytes()});
      wait_for_block(code_);
      code_.when(thread_ < (outputs + filter_.columns.length - 1) * job_.channels,
                 [&] { go_down(rows); });
      wait_for_block(code_);
      const auto by_columns = [&] {
        code_.when(thread_ < outputs * job_.channels, [&] { go_across(rows); });
      };
      if (!has_runs_) return by_columns();
      const Array whole{own.shared, total_type_, runs_start / total_type_.bytes()};
      code_.when(takes_runs, [&] { go_across_by_runs(rows, whole, outputs, height); }, by_columns);
    };
    launch_blocks(code_, across * divided_up(job_.output_height, height), kThreads,
                  code_.let(runs_start + select(takes_runs, runs_bytes(), 0)), in_block);
  }

 private:
  // An odd number of words, so that a column's rows lie in different banks.
  static int pitch_of(Type type) { return kThreads + std::max(4 / type.bytes(), 1); }
  static int bytes_of(Type type, int rows) {
    return ((rows * pitch_of(type) + kSpareElements) * type.bytes() + 7) / 8 * 8;
  }
  int totals_bytes() const { return bytes_of(column_type_, values_ * rows_); }
  int runs_bytes() const { return has_runs_ ? bytes_of(total_type_, rows_) : 0; }
  Array total_at(const Expr& row, int value) const {
    return totals_.from((row * values_ + value) * pitch_of(column_type_) + thread_);
  }

  // Those down and then those across. What the host loads becomes an argument of the launch.
  Exprs taps_on_host() {
    Exprs taps;
    for (const auto& [how, length] :
         {std::pair(filter_.down, filter_.rows.length), {filter_.across, filter_.columns.length}}) {
      for (int i = 0; how.tap && i < kMostSide; ++i)
        taps.push_back(code_.let(how.tap(min(i, length - 1))));
    }
    return taps;
  }

  // Only a constant can index a launch's arguments, so the warps also copy them to `table`.
  void take_taps(const Exprs& taps, const Array& table) {
    constexpr int kTapsInWarp = 8;
    for (int first = 0; first < 2 * kMostSide; first += kTapsInWarp) {
      code_.when(thread_ == first / kTapsInWarp * kWarp, [&] {
        for (int i = first; i < std::min(first + kTapsInWarp, 2 * kMostSide); ++i)
          code_.add(table.store(i, taps[i]));
      });
    }
    for (const int first : {0, kMostSide}) {
      (first == 0 ? filter_.down : filter_.across).tap = [=](const Expr& index) {
        const std::optional<int64_t> fixed = as_const_int(Internal::simplify(index));
        return fixed ? taps[first + *fixed] : table.load(first + index);
      };
    }
  }

  // The commonest lengths are written out.
  void in_form_for(const Expr& length, const std::function<void(const Expr&)>& body,
                   int fixed = 3) {
    if (is_const(length) || fixed > 7) return body(length);
    code_.when(
        length == fixed, [&] { body(fixed); }, [&] { in_form_for(length, body, fixed + 2); });
  }

  void go_down(const TileRows& rows) {
    const Expr pixel = code_.let(pixel_of(thread_, job_.channels)),
               channel = code_.let(thread_ - pixel * job_.channels);
    // The same for a whole warp, which would otherwise take both forms.
    const Expr is_plain = !takes_border_value(job_.border) ||
                          (min(left_ - filter_.columns.anchor, top_ - filter_.rows.anchor) >= 0 &&
                           job_.width - left_ >= kThreads / job_.channels &&
                           job_.height - top_ >= rows_ + filter_.rows.length);
    const auto pass = [&](const Expr& count, bool has_no_value) {
      const TileRows::Column column =
          rows.column(i64(left_) + (pixel - filter_.columns.anchor), channel, !has_no_value);
      code_.loop("group", groups_, [&](const Expr& group) {
        const auto cell = [&](const Expr& i) {
          return filter_.down.enter({column(group * group_ + i)});
        };
        const std::vector<Exprs> totals = sliding_totals(code_, filter_.down, count, group_, cell);
        for (int row = 0; row < group_; ++row) {
          for (int i = 0; i < values_; ++i)
            code_.add(total_at(group * group_ + row, i).store(0, totals[row][i]));
        }
      });
    };
    code_.when(
        is_plain,
        [&] { in_form_for(filter_.rows.length, [&](const Expr& count) { pass(count, true); }); },
        [&] { pass(filter_.rows.length, false); });
  }

  void go_across(const TileRows& rows) {
    const Expr element = code_.let(left_ * job_.channels + thread_);
    in_form_for(filter_.columns.length, [&](const Expr& count) {
      code_.loop("group", groups_, [&](const Expr& group) {
        const auto cell = [&](int row, const Expr& index) {
          Exprs values;
          for (int i = 0; i < values_; ++i)
            values.push_back(
                code_.let(total_at(group * group_ + row, i).load(index * job_.channels)));
          return filter_.across.enter(values);
        };
        const std::vector<Exprs> totals = totals_apart(code_, filter_.across, count, group_, cell);
        rows.store(filter_.finish, code_.let(top_ + group * group_), element, totals);
      });
    });
  }

  // Neighbouring threads take different rows. The totals then go back to a thread for each column,
  // whose stores lie side by side.
  void go_across_by_runs(const TileRows& rows, const Array& whole, const Expr& outputs,
                         const Expr& height) {
    const Expr& channels = job_.channels;
    const int pitch = pitch_of(total_type_);
    const Expr items = u32(divided_up(outputs, kRunPixels) * channels * height);
    const Expr shift = code_.let(31 - count_leading_zeros(u32(height)));
    share(code_, code_.let(items), u32(thread_), u32(kThreads), [&](const Expr& item) {
      const Expr row = code_.let(i32(item) & (height - 1)), place = code_.let(i32(item >> shift));
      const Expr first = code_.let(place + pixel_of(place, channels) * channels * (kRunPixels - 1));
      const Array line = totals_.from(code_.let(row * pitch_of(column_type_) + first));
      const auto cell = [&](const Expr& i) {
        return filter_.across.enter({code_.let(line.load(i * channels))});
      };
      const std::vector<Exprs> totals =
          sliding_totals(code_, filter_.across, filter_.columns.length, kRunPixels, cell);
      for (int i = 0; i < kRunPixels; ++i)
        code_.add(whole.store(row * pitch + first + i * channels, totals[i][0]));
    });
    wait_for_block(code_);
    code_.loop("group", select(thread_ < outputs * channels, groups_, 0), [&](const Expr& group) {
      std::vector<Exprs> totals(group_);
      for (int row = 0; row < group_; ++row)
        totals[row] = {code_.let(whole.load((group * group_ + row) * pitch + thread_))};
      rows.store(filter_.finish, code_.let(top_ + group * group_), left_ * channels + thread_,
                 totals);
    });
  }

  Code& code_;
  const FilterJob& job_;
  SeparableFilter filter_;
  Type column_type_, total_type_;
  bool has_runs_;
  int values_ = 1;  // In a column's total.
  int rows_ = kMostRows, group_ = 1;
  Expr thread_, top_, left_, groups_;
  Array totals_;
};

}  // namespace

// A strip adds a mean of 8 or more floats by levels, as a CPU does, and so to other bits.
Expr suits_tiles(const FilterJob& job, const SeparableFilter& filter) {
  const Combining& across = filter.across;
  const bool is_real_mean =
      job.type.is_float() && across.kind == Combining::sum && !across.tap && !across.of_all;
  return !job.keeps_rows_whole && filter.rows.length <= kMostSide &&
         filter.columns.length <= (is_real_mean ? 7 : kMostSide);
}

void write_filter_tiles(Code& code, const FilterJob& job, const SeparableFilter& filter) {
  Builder(code, job, filter).write();
}

}  // namespace sylvite::gen
