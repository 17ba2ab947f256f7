#include "schedules/cpu/resample_tiles.h"

#include <optional>

#include "ops/resize_axis.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/sparse_windows.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Axis = Resample::Axis;

constexpr int kGroup = detail::kOutputsInGroup;
constexpr int kTableWords = kGroup * (2 + detail::kMostRowsInWindow);
constexpr int kMostBandRows = 256, kLeastUnits = 8;
// Each plane's share of a tile is rounded up, and may start a pixel early.
static_assert(detail::kMostElementsInWindow + 4 * kColumnBytes + 16 <= kTileColumns);

class Builder {
 public:
  Builder(Code& code, const ResampleJob& job, const TiledOutputs& outputs,
          const TileBlocking& blocking)
      : code_(code),
        job_(job),
        how_(job.how),
        outputs_(outputs),
        blocking_(blocking),
        sums_(code, job.type, blocking.target),
        tile_rows_(kColumnBytes / job.type.bytes()) {}

  void write() {
    is_sparse_ = code_.let(has_sparse_windows(job_));
    choose_piece();
    choose_band();
    const Expr strip = code_.let(outputs_in_table(how_.across));
    const Array memory = code_.allocate(Int(32), kTableWords);
    code_.loop("strip", divided_up(outputs_.width, strip), [&](const Expr& index) {
      strip_start_ = code_.let(index * strip);
      strip_width_ = code_.let(min(outputs_.width - strip_start_, strip));
      across_address_ =
          code_.let(table_address(how_.across, memory, outputs_.plan.across, strip_start_));
      code_.when(!outputs_.plan.is_planned, [&] {
        table_at(how_.across, across_address_, strip_start_)
            .fill(how_, strip_width_, max(-job_.left, 0));
      });
      write_strip();
    });
  }

 private:
  Expr outputs_in_table(const Axis& axis) const {
    return kTableWords / kGroup / WeightTable::words_for_output(axis, job_.type) * kGroup;
  }

  Expr table_address(const Axis& axis, const Array& own, const Expr& planned,
                     const Expr& start) const {
    return select(outputs_.plan.is_planned,
                  planned + u64(start) * u64(4 * WeightTable::words_for_output(axis, job_.type)),
                  own.address());
  }

  WeightTable table_at(const Axis& axis, const Expr& address, const Expr& start) const {
    return {code_, axis, job_.type, code_.point_to(Int(32), address), start};
  }

  // The most outputs that read no more than `pixels` of the source, or less than 1.
  static Expr outputs_within(const Axis& axis, const Expr& pixels) {
    return i32(min(i64(pixels - axis.taps - 1) * axis.to / axis.from, 1 << 20));
  }

  // Neighbouring pieces both read a window's worth, so a long window takes a long piece.
  void choose_piece() {
    const Expr elements = select(job_.planes > 1, 2, job_.channel(0).step);
    const Expr source = clamp(4 * how_.across.taps * elements, blocking_.piece_elements,
                              detail::kMostElementsInWindow);
    const Expr most = min(select(is_sparse_, blocking_.piece_elements / window_elements(job_),
                                 outputs_within(how_.across, source / elements)),
                          min(outputs_.most_piece, blocking_.piece_elements / job_.channels));
    piece_ = code_.let(select(outputs_.only_picks, kTableWords, most >= 64, most / 64 * 64,
                              most >= 16, most / 16 * 16, max(most, 1)));
  }

  // Bands are as high as each other, and even in number, so that two threads share them well.
  void choose_band() {
    const Expr in_tile = select(
        how_.across_first, min(outputs_within(how_.down, tile_rows_), kMostBandRows), tile_rows_);
    const Expr most = min(in_tile, outputs_in_table(how_.down)) / kGroup * kGroup;
    const Expr fewest = divided_up(outputs_.height, most);
    band_ = code_.let(
        divided_up(divided_up(outputs_.height, select(fewest == 1, 1, fewest + fewest % 2)),
                   kGroup) *
        kGroup);
    bands_ = code_.let(divided_up(outputs_.height, band_));
  }

  // A unit is some of a band's pieces.
  void write_strip() {
    const Expr pieces = code_.let(divided_up(strip_width_, piece_));
    const Expr rows = select(how_.across_first, outputs_.height,
                             i32(min(i64(outputs_.height) * how_.down.taps, how_.down.from)));
    const Expr columns = max(i64(strip_width_) * how_.across.from / how_.across.to, strip_width_);
    const Expr worthwhile = code_.let(i32(clamp(
        columns * rows * job_.channels / blocking_.task_elements, 1, i64(outputs_.most_tasks))));
    const Expr parts = code_.let(clamp(min(worthwhile, kLeastUnits) / bands_, 1, pieces));
    const Expr units = code_.let(bands_ * parts), tasks = code_.let(min(units, worthwhile));
    const auto in_task = [&](const Expr& task) {
      if (outputs_.share) code_.when(strip_start_ == 0, [&] { outputs_.share(task, tasks); });
      const Expr first = code_.let(share_start(task, tasks, units));
      code_.loop("unit", share_start(task + 1, tasks, units) - first, [&](const Expr& index) {
        const Expr band = code_.let((first + index) / parts), part = first + index - band * parts;
        write_band(code_.let(band * band_), code_.let(share_start(part, parts, pieces)),
                   code_.let(share_start(part + 1, parts, pieces)));
      });
    };
    code_.loop("task", tasks, in_task, Internal::ForType::Parallel);
  }

  void write_band(const Expr& y, const Expr& first_piece, const Expr& end_piece) {
    const Array memory = code_.allocate(Int(32), kTableWords);
    const Expr height = code_.let(min(outputs_.height - y, band_));
    const WeightTable down =
        table_at(how_.down, table_address(how_.down, memory, outputs_.plan.down, y), y);
    code_.when(!outputs_.plan.is_planned, [&] { down.fill(how_, height, max(-job_.top, 0)); });
    const auto [first_row, end_row] = span_of(down, y, height);
    const auto buffer = [&] { return code_.allocate(job_.type, kTileColumns * tile_rows_); };
    Tile tile{{},
              y,
              {},
              height,
              code_.let(select(how_.across_first, end_row - first_row, height)),
              first_row,
              table_at(how_.across, across_address_, strip_start_),
              down,
              buffer(),
              buffer(),
              {}};
    code_.loop("piece", end_piece - first_piece, [&](const Expr& index) {
      const Expr start = (first_piece + index) * piece_;
      tile.x = code_.let(strip_start_ + start);
      tile.width = code_.let(min(strip_width_ - start, piece_));
      const auto by_columns = [&] {
        load_columns(tile);
        outputs_.finish(tile);
      };
      if (!outputs_.pick) return by_columns();
      code_.when(outputs_.only_picks, [&] { outputs_.pick(tile); }, by_columns);
    });
  }

  static std::pair<Expr, Expr> span_of(const WeightTable& table, const Expr& first,
                                       const Expr& count) {
    const WeightTable::Taps last = table.at(first + count - 1);
    return {table.at(first).first, last.first + last.count};
  }

  // The planes lie side by side in the tile.
  void load_columns(Tile& tile) {
    const auto [begin, end] = span_of(tile.across, tile.x, tile.width);
    const Array origins = code_.allocate(Int(32), 3), used = code_.allocate(Int(32), 1);
    code_.add(used.store(0, 0));
    code_.loop("plane", job_.planes, [&, begin = begin, end = end](const Expr& index) {
      const ResampleJob::Plane plane = job_.plane(index);
      const auto sample = [&](const Expr& x) { return (x + job_.phase_x) >> u32(plane.shift_x); };
      const Expr length = code_.let((sample(how_.across.from - 1) + 1) * plane.step);
      const Expr last = code_.let(select(is_sparse_, kTileColumns, max(length - sums_.lanes(), 0)));
      const Expr first = code_.let(select(is_sparse_, 0, min(sample(begin) * plane.step, last)));
      const Expr steps = code_.let(divided_up(select(is_sparse_, tile.width * window_elements(job_),
                                                     (sample(end - 1) + 1) * plane.step - first),
                                              sums_.lanes()));
      const Expr origin = code_.let(used.load(0) - first);
      code_.add(origins.store(index, origin));
      code_.add(used.store(0, used.load(0) + steps * sums_.lanes()));
      const Span span{first, last, steps, length, origin};
      code_.when(
          length < sums_.lanes() && !is_sparse_, [&] { sum_rows(tile, plane, span, true); },
          [&] { sum_rows(tile, plane, span, false); });
    });
    transpose_lines(code_, {tile.spare, kTileColumns}, {tile.columns, tile_rows_}, tile.rows,
                    used.load(0), sums_.vector_bytes());
    tile.column_of = [this, origins](const ResampleJob::Channel& channel, const Expr& x) {
      return ((x + job_.phase_x) >> u32(channel.shift_x)) * channel.step +
             (channel.offset + origins.load(channel.plane));
    };
    tile.taps_of = [this, &tile](const Expr& x) {
      WeightTable::Taps taps = tile.across.at(tile.x + x);
      taps.first = code_.let(select(is_sparse_, x * how_.across.taps, taps.first));
      return taps;
    };
  }

  // Of a plane's rows, in elements. No step starts after `last`.
  struct Span {
    Expr first, last, steps, length, origin;
  };

  // If the rows come last, the source's are only copied.
  void sum_rows(const Tile& tile, const ResampleJob::Plane& plane, const Span& span,
                bool is_narrow) {
    const int lanes = sums_.lanes();
    const Array source = code_.point_to(job_.type, plane.address);
    const Expr pitch = code_.let(i64(plane.pitch)), shift = code_.let(u32(plane.shift_y));
    const Expr line_pitch = code_.let(select(is_sparse_, i64(kTileColumns), pitch));
    const Expr ahead = code_.let(span.steps * (lanes * job_.type.bytes()));
    std::optional<SparseWindows> windows;
    if (!is_narrow) windows.emplace(code_, job_, tile, is_sparse_, span.length);
    const auto loader_at = [&](const Array& lines, const Expr& element) {
      return [=](const Expr& y) {
        const Array row = lines.from(i64((y + job_.phase_y) >> shift) * line_pitch);
        if (!is_narrow && blocking_.prefetches)
          code_.add(prefetch_of(lines.name, job_.type, row.first + element, ahead));
        if (!is_narrow) return row.load(element, lanes);
        const Array padded = code_.allocate(job_.type, lanes);
        code_.add(padded.store(0, Internal::make_zero(job_.type.with_lanes(lanes))));
        copy_few(code_, row, padded, span.length);
        return padded.load(0, lanes);
      };
    };
    code_.loop("row", tile.rows, [&](const Expr& row) {
      WeightTable::Taps taps = tile.down.at(tile.y + select(how_.across_first, 0, row));
      taps.first = code_.let(taps.first + select(how_.across_first, row, 0));
      // The buffer of columns is free until the transpose.
      const Array lines =
          code_.point_to(job_.type, select(is_sparse_, tile.columns.address(), source.address()));
      if (windows) {
        const Expr count = select(!is_sparse_, 0, how_.across_first, 1, taps.count);
        code_.loop("line", count, [&](const Expr& line) {
          const Expr below = tile.down.at(tile.y + min(row + 1, tile.height - 1)).first;
          const Expr next = select(how_.across_first, 1, below - taps.first);
          windows->copy(
              code_.point_to(job_.type, source.from(i64(taps.first + line) * pitch).address()),
              lines.from(line * kTileColumns),
              blocking_.prefetches ? code_.let(i64(next) * pitch) : Expr());
        });
      }
      taps.first = code_.let(select(is_sparse_, 0, taps.first));
      const auto in_form = [&](LineSums::Form form) {
        const WeightTable::Taps ready = sums_.ready(form, taps, how_.down.taps);
        code_.loop("step", is_narrow ? 1 : span.steps, [&](const Expr& step) {
          const Expr element =
              code_.let(i64(span.first + min(step * lanes, span.last - span.first)));
          code_.add(
              tile.spare.store(i64(row * kTileColumns + span.origin) + element,
                               sums_.sum(form, ready, how_.down.bits, loader_at(lines, element))));
        });
      };
      const Expr most = select(how_.across_first, 1, how_.down.taps);
      if (!is_narrow) return sums_.in_form_for(most, in_form);
      code_.when(most == 1, [&] { in_form(1); }, [&] { in_form(LineSums::kAnyTaps); });
    });
  }

  Code& code_;
  const ResampleJob& job_;
  const Resample& how_;
  const TiledOutputs& outputs_;
  const TileBlocking& blocking_;
  LineSums sums_;
  int tile_rows_;
  Expr is_sparse_, piece_, band_, bands_, strip_start_, strip_width_, across_address_;
};

}  // namespace

void write_by_tiles(Code& code, const ResampleJob& job, const TiledOutputs& outputs,
                    const TileBlocking& blocking) {
  Builder(code, job, outputs, blocking).write();
}

}  // namespace sylvite::gen
