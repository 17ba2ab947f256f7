#include "schedules/fused/filter_lines.h"

#include "ops/filter_limits.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Cell = Combining::Cell;
using Internal::as_const_int;

// A pass along a line takes this many totals of the pass before, once its first has taken up to 7.
constexpr int kFanIn = 4;

// Cells are entered already.
Exprs total_of(Code& code, const Combining& how, const Expr& count, const Cell& cell,
               const Exprs& start = {}) {
  if (const auto fixed = as_const_int(count); fixed && start.empty())
    return how.total(static_cast<int>(*fixed), cell);
  std::vector<Array> registers;
  Exprs totals;
  for (const Expr& value : start.empty() ? how.first(count, cell) : start) {
    registers.push_back(code.allocate(value.type().element_of(), value.type().lanes()));
    code.add(registers.back().store(0, value));
    totals.push_back(registers.back().load(0, value.type().lanes()));
  }
  code.loop("cell", start.empty() ? how.steps(count) : count, [&](const Expr& step) {
    const Exprs next =
        how.combined(totals, start.empty() ? how.term(step, count, cell) : cell(step));
    for (size_t i = 0; i < next.size(); ++i) code.add(registers[i].store(0, next[i]));
  });
  return totals;
}

// With vectors, the commonest lengths are written out, so that their taps stay in registers.
void in_form_for(Code& code, const Strip& strip, const Expr& length,
                 const std::function<void(const Expr&)>& body) {
  if (strip.lanes == 1 || is_const(length)) return body(length);
  const std::function<void(int)> from = [&](int fixed) {
    fixed > 7 ? body(length)
              : code.when(length == fixed, [&] { body(fixed); }, [&] { from(fixed + 2); });
  };
  from(3);
}

void write_outputs(Code& code, const FilterJob& job, Strip& strip, const Finish& finish,
                   const Expr& y, const Exprs& next_rows, const Cell& total_at) {
  std::vector<Array> rows;
  for (const FilterJob::Result& result : job.results)
    rows.push_back(Array{job.dst, result.type, code.let(row_of(job.dst, result.type, y).first)});
  strip.for_each_output(y, next_rows, [&](const Expr& index, const Expr& element) {
    const Exprs total = code.let_each(total_at(index));
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto formula = [&](const Exprs& v) { return Exprs{finish(rows[i].type, v)}; };
      code.when(job.results[i].is_chosen, [&] {
        code.add(rows[i].store(element, in_each_lane(strip.lanes, total, formula)[0]));
      });
    }
  });
}

bool shares_rows(const Combining& down) {
  return down.tap || (down.kind == Combining::least && !down.of_all);
}

class Separable {
 public:
  Separable(Code& code, const FilterJob& job, const SeparableFilter& filter, int most_rows_together)
      : code_(code),
        job_(job),
        filter_(filter),
        column_(sample_total(filter.down, filter.rows.length, {Internal::make_zero(job.type)})),
        total_type_(sample_total(filter.across, filter.columns.length, column_)[0].type()),
        by_levels_(!filter.across.tap && !filter.across.of_all),
        runs_(by_levels_ && filter.down.kind == Combining::sum && !job.type.is_float()),
        together_(shares_rows(filter.down) ? most_rows_together : 1) {}

  StripNeeds needs() const {
    const int line = column_[0].type().bytes() * line_count();
    const int bytes = line + (!by_levels_ ? 0 : has_48_bits() ? 6 : total_type_.bytes());
    // The source's rows need only stay in the next cache, which is many times larger.
    const Expr source = runs_ ? 0 : filter_.rows.length * job_.type.bytes() / 8;
    return {
        filter_.columns,
        by_levels_ ? detail::most_rectangle_side(job_.type.bytes()) : detail::kMostSeparableTaps,
        bytes,
        bytes + source,
        runs_ ? filter_.rows.length - 1 : 0,
        runs_ ? 2 : detail::kMostSeparableTaps + together_ - 1,
        step()};
  }

  void write(Strip& strip) {
    strip_ = &strip;
    const Array first = strip.allocate_lines(column_[0].type(), line_count());
    for (int i = 0; i < line_count(); ++i) lines_.push_back(first.from(i * strip.pitch));
    const bool splits = has_48_bits() && strip.lanes == 1;
    if (by_levels_) work_ = {strip.allocate_lines(splits ? UInt(32) : total_type_, 1)};
    if (by_levels_ && splits) work_.push_back(strip.allocate_lines(UInt(16), 1));
    const Expr start = needs().rows_to_start;
    code_.loop("row", divided_up(strip.rows + start, together_), [&](const Expr& turn) {
      const Expr row = turn * together_;
      const Expr first_row = code_.let(i64(strip.top) + (row - filter_.rows.anchor));
      runs_ ? run_down(row, first_row) : go_down(first_row);
      const Expr outputs = select(row < start, 0, min(strip.rows + start - row, together_));
      code_.loop("output_row", outputs, [&](const Expr& i) {
        const Expr y = code_.let(strip.top + (row + i - start));
        line_offset_ = together_ == 1 ? 0 : code_.let(i * strip.pitch);
        by_levels_ ? go_across_by_levels(y) : go_across(y);
      });
    });
  }

 private:
  // Of a sum of integers, whose whole u64 would not fit a GPU's shared memory.
  bool has_48_bits() const { return total_type_.bits() == 64 && !job_.type.is_float(); }
  int line_count() const { return static_cast<int>(column_.size()) * together_; }

  // A median has too many values for more than a vector of each to stay in registers, or two of
  // 3x3.
  int step() const {
    if (!filter_.down.of_all) return total_type_.bytes() == 1 ? 32 : 16;
    return (column_.size() <= 3 ? 32 : 16) / total_type_.bytes();
  }

  Exprs entered(const Strip::Place& place, const Expr& row) const {
    return in_each_lane(strip_->lanes, {place.read(row)}, filter_.down.enter);
  }

  // The one that next enters the window, and the one that leaves a running total.
  Exprs next_rows(const Expr& y) const {
    const Expr top = i64(y) - filter_.rows.anchor;
    return runs_ ? Exprs{top + filter_.rows.length, top}
                 : Exprs{top + filter_.rows.length + (together_ - 1)};
  }

  Exprs column_at(const Expr& index) const {
    Exprs values;
    for (size_t i = 0; i < column_.size(); ++i)
      values.push_back(lines_[i].from(line_offset_).load(index, strip_->lanes));
    return in_each_lane(strip_->lanes, values, filter_.across.enter);
  }

  Cell columns_from(const Expr& index) const {
    return [=](const Expr& i) { return column_at(i64(index) + i64(i) * i64(strip_->pixel)); };
  }

  void go_down(const Expr& first_row) {
    in_form_for(code_, *strip_, filter_.rows.length, [&](const Expr& count) {
      const Strip::Rows rows{count + (together_ - 1), [&](const Expr& i) { return first_row + i; }};
      strip_->fill(lines_, rows, Internal::const_true(), [&](const Strip::Place& place) {
        return total_of(code_, filter_.down, count, [&](const Expr& i) {
          Exprs cells = entered(place, i);
          for (int later = 1; later < together_; ++later)
            cells.push_back(entered(place, i + later)[0]);
          return cells;
        });
      });
    });
  }

  // Each row adds the one that enters the window, and takes away the one that leaves.
  void run_down(const Expr& row, const Expr& entering) {
    const Expr& length = filter_.rows.length;
    const int lanes = strip_->lanes;
    const auto all_if = [&](const Expr& holds) {
      return each_repeated(code_.let(0 - u32(holds)), lanes);
    };
    const Expr has_total = all_if(row > 0), has_leaving = all_if(row >= length);
    const Strip::Rows rows{
        2, [&](const Expr& i) { return entering - select(row >= length, i * length, 0); }};
    strip_->fill(lines_, rows, row >= length - 1, [&](const Strip::Place& place) {
      const Expr total = code_.let((lines_[0].load(place.own, lanes) & has_total) +
                                   entered(place, 0)[0] - (entered(place, 1)[0] & has_leaving));
      if (lanes > 1) code_.add(lines_[0].store(place.own, total));
      return Exprs{total};
    });
  }

  void go_across(const Expr& y) {
    in_form_for(code_, *strip_, filter_.columns.length, [&](const Expr& count) {
      write_outputs(code_, job_, *strip_, filter_.finish, y, next_rows(y), [&](const Expr& index) {
        return total_of(code_, filter_.across, count, columns_from(index));
      });
    });
  }

  Expr work_at(const Expr& index) const {
    const Expr low = work_[0].load(index, strip_->lanes);
    return work_.size() == 1 ? low : u64(low) | u64(work_[1].load(index)) << 32;
  }

  void rework(const Expr& span, const Cell& total_at) {
    strip_->rework(
        strip_->length + (filter_.columns.length - span) * strip_->pixel,
        [&](const Expr& index) { return total_at(index)[0]; },
        [&](const Expr& index, const Expr& total) {
          code_.add(work_[0].store(index, work_.size() == 1 ? total : u32(total)));
          if (work_.size() > 1) code_.add(work_[1].store(index, u16(total >> 32)));
        });
  }

  // The columns that the totals span, so many levels before the last. Spans of a least may overlap.
  Expr span_at(const Expr& levels) const {
    const Expr& length = filter_.columns.length;
    const Expr shift = u32(2 * levels);
    return code_.let(filter_.across.kind == Combining::least ? ((length - 1) >> shift) + 1
                                                             : length >> shift);
  }

  Cell next_level(const Expr& part, const Expr& span) {
    Exprs offsets;
    for (int i = 0; i < kFanIn; ++i)
      offsets.push_back(code_.let(i64(min(i * part, span - part) * strip_->pixel)));
    return [=](const Expr& index) {
      Exprs total = {work_at(index)};
      for (int i = 1; i < kFanIn; ++i)
        total = filter_.across.combined(total, {work_at(i64(index) + offsets[i])});
      if (filter_.across.kind == Combining::least) return total;
      return total_of(code_, filter_.across, span - kFanIn * part,
                      columns_from(index + kFanIn * part * strip_->pixel), total);
    };
  }

  void go_across_by_levels(const Expr& y) {
    Expr count = 0;
    for (int least = 2 * kFanIn; least <= detail::kMostRectangleSide; least *= kFanIn)
      count += i32(filter_.columns.length >= least);
    const Expr levels = code_.let(count);
    code_.when(
        levels == 0, [&] { go_across(y); },
        [&] {
          const Expr first = span_at(levels);
          rework(first, [&](const Expr& index) {
            return total_of(code_, filter_.across, first, columns_from(index));
          });
          code_.loop("level", levels - 1, [&](const Expr& level) {
            const Expr span = span_at(levels - 1 - level);
            rework(span, next_level(span_at(levels - level), span));
          });
          write_outputs(code_, job_, *strip_, filter_.finish, y, next_rows(y),
                        next_level(span_at(1), span_at(0)));
        });
  }

  Code& code_;
  const FilterJob& job_;
  const SeparableFilter& filter_;
  Exprs column_;
  Type total_type_;
  bool by_levels_, runs_;
  int together_;      // The rows of outputs whose lines one pass down fills.
  Expr line_offset_;  // Of the line that the pass along reads.
  Strip* strip_ = nullptr;
  std::vector<Array> lines_, work_;
};

}  // namespace

Exprs sample_total(const Combining& how, const Expr& length, const Exprs& cell) {
  const auto count = static_cast<int>(as_const_int(length).value_or(1));
  return how.total(count, [&](const Expr&) { return how.enter(cell); });
}

void write_filter(Code& code, const FilterJob& job, const SeparableFilter& filter,
                  const FilterRunner& runner) {
  Separable nest(code, job, filter, runner.rows_together);
  const auto by_strips = [&] {
    runner.strips(nest.needs(), [&](Strip& strip) { nest.write(strip); });
  };
  runner.without_lines ? runner.without_lines(filter, by_strips) : by_strips();
}

// The source's rows go round a ring. For a least, each is followed by the leasts of its fours.
void write_filter(Code& code, const FilterJob& job, const ListedFilter& filter, const Array& cells,
                  const FilterRunner& runner) {
  if (runner.listed) return runner.listed(filter, cells);
  const Type kept = filter.cells.enter({Internal::make_zero(job.type)})[0].type();
  const bool has_fours = filter.cells.kind == Combining::least && detail::joins_fours(kept.bytes());
  const int in_row = has_fours ? 2 : 1, most = detail::kMostCellsSide;
  const Expr& height = filter.rows.length;
  const StripNeeds needs{
      filter.columns, most, most * in_row * kept.bytes(), height * in_row * kept.bytes(),
      height - 1,     1,    kept.bytes() == 1 ? 32 : 16};
  runner.strips(needs, [&](Strip& strip) {
    const Array ring = strip.allocate_lines(kept, most * in_row);
    const Expr row_pitch = code.let(in_row * strip.pitch), size = code.let(u32(height * row_pitch));
    const Array offsets = code.allocate(Int(32), detail::kMostCells);
    code.loop("entry", filter.count, [&](const Expr& i) {
      const Expr cell = i32(cells.load(i));
      code.add(offsets.store(i, (cell & 255) * row_pitch + (cell >> 8 & 255) * strip.pixel +
                                    (cell >> 16) * strip.pitch));
    });
    code.loop("row", strip.rows + height - 1, [&](const Expr& row) {
      const Expr slot = code.let(u32(row) % u32(height) * u32(row_pitch));
      const Array line = ring.from(i32(slot));
      const Strip::Rows source{
          1, [&](const Expr&) { return i64(strip.top) + (row - filter.rows.anchor); }};
      strip.fill({line}, source, Internal::const_true(), [&](const Strip::Place& place) {
        return in_each_lane(strip.lanes, {place.read(0)}, filter.cells.enter);
      });
      const auto four_from = [&](const Expr& index) {
        return filter.cells.total(4, [&](const Expr& i) {
          return Exprs{line.load(index + i * strip.pixel, strip.lanes)};
        })[0];
      };
      const auto keep = [&](const Expr& index, const Expr& value) {
        code.add(line.store(strip.pitch + index, value));
      };
      const Expr spare_columns = filter.columns.length - 4;
      if (in_row == 2)
        code.when(spare_columns >= 0, [&] {
          strip.rework(strip.length + spare_columns * strip.pixel, four_from, keep);
        });
      code.when(row >= height - 1, [&] {
        write_outputs(
            code, job, strip, filter.finish, strip.top + (row - height + 1), {source.at(0) + 1},
            [&](const Expr& index) {
              return total_of(code, filter.cells, filter.count, [&](const Expr& i) {
                const Expr place = slot + u32(row_pitch) + u32(offsets.load(i));
                return Exprs{ring.load(i64(min(place, place - size)) + index, strip.lanes)};
              });
            });
      });
    });
  });
}

}  // namespace sylvite::gen
