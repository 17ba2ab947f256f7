#include "schedules/cpu/fused_rows.h"

#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/fused_line.h"
#include "schedules/fused/accumulator.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u32;

constexpr int kMaxTasks = 256;  // See kMaxRun.
// A band is at least this many times as high as the rows that it shares with its neighbours.
constexpr int kRowsForOverlap = 32;

// The processor decides, and not the ISA: short rows take narrower vectors than it has.
Expr most_bytes_ahead(const Target& target) {
  if (!target.has_feature(Target::AVX2)) return INT32_MAX;
  return Internal::Call::make(Int(32), "sylvite_halide_most_bytes_ahead", {},
                              Internal::Call::Extern);
}

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const RowBlocking& blocking)
      : code_(code),
        fusion_(fusion),
        blocking_(blocking),
        space_{code, fusion, blocking, constants_, kept_stages(fusion)} {
    for (const Kept& kept : space_.kept) lead_ = std::max(lead_, kept.margin.y);
  }

  void write() {
    for (const bool from_memory : {false, true}) constants_.work_out(code_, fusion_, from_memory);
    constants_.lay_out_cycles(code_, fusion_, blocking_.pixels);
    space_.most_bytes_ahead = code_.let(most_bytes_ahead(blocking_.target));
    count_tiles();
    std::vector<States> totals;
    for (const Fusion::Folded& folded : fusion_.folded) {
      totals.emplace_back(code_, folded.statistic.fold->identity(),
                          kMaxTasks * totals_of(folded.statistic));
    }
    code_.when(tasks_ > 0, [&] {
      code_.loop(
          "task", tasks_, [&](const Expr& task) { write_task(task, totals); },
          Internal::ForType::Parallel);
    });
    for (size_t i = 0; i < totals.size(); ++i) {
      const Statistic& statistic = fusion_.folded[i].statistic;
      const int count = totals_of(statistic);
      for (int index = 0; index < count; ++index) {
        store_results(code_, fusion_, fusion_.folded[i], index,
                      merged(code_, *statistic.fold, totals[i], index, tasks_, count));
      }
    }
  }

 private:
  struct Tile {
    Expr begin, end, top, rows;
  };

  // A small call has one of everything, and would notice the wait for a division. Without a 0 that
  // LLVM cannot see through, it would divide again at each step of the inner loops.
  Expr quotient(const Expr& count, const Expr& parts) {
    const Expr divided = branch(parts > 1, i32(u32(count) / u32(parts)), count);
    return code_.let(divided ^ (fusion_.width >> 31));
  }

  // One of `parts` near-equal shares of `count` starts here.
  Expr share_start(const Expr& index, const Expr& parts, const Expr& count) {
    const Expr share = quotient(count, parts);
    return index * share + min(index, count - share * parts);
  }

  void count_tiles() {
    const Expr& width = fusion_.width;
    steps_ = code_.let(width / blocking_.pixels);
    strips_ = code_.let(max(divided_up(steps_, blocking_.strip_steps), 1));
    const Expr rows = max(divided_up(blocking_.task_pixels, max(width / strips_, 1)),
                          2 * lead_ * kRowsForOverlap);
    const Expr worthwhile = code_.let(i64(width) * fusion_.height / blocking_.task_pixels);
    const Expr bands = code_.let(
        branch(worthwhile > 0, divided_up(fusion_.height, rows), min(width, fusion_.height, 1)));
    // Such high bands are few, so two or four threads should each get as many.
    bands_ = lead_ > 0 ? code_.let(select(bands > 2, divided_up(bands, 4) * 4, bands)) : bands;
    tiles_ = code_.let(strips_ * bands_);
    tasks_ = code_.let(min(tiles_, i32(clamp(worthwhile, 1, kMaxTasks))));
  }

  Tile tile_at(const Expr& index) {
    const Expr band = quotient(index, strips_);
    const Expr strip = code_.let(index - band * strips_);
    // The factor stays in sight, so that a formula of x's parity becomes a constant.
    const auto start = [&](const Expr& i) {
      return code_.let(share_start(i, strips_, steps_)) * blocking_.pixels;
    };
    const Expr top = code_.let(share_start(band, bands_, fusion_.height));
    return {start(strip), code_.let(select(strip + 1 == strips_, fusion_.width, start(strip + 1))),
            top, code_.let(share_start(band + 1, bands_, fusion_.height) - top)};
  }

  void write_task(const Expr& task, const std::vector<States>& totals) {
    constants_.repeat_literals(code_);
    const int most_pixels = (blocking_.strip_steps + 1) * blocking_.pixels;
    for (const Kept& kept : space_.kept) {
      for (size_t copy = 0; copy < kept.copies.size(); ++copy)
        space_.rings[kept.stage].emplace_back(code_, fusion_, kept, copy, most_pixels,
                                              blocking_.pixels);
    }
    for (const Image& stage : fusion_.stages()) {
      if (stage.as<Gather>() == nullptr) continue;
      const int words = kRememberedSteps * blocking_.pixels / kPiecePixels;
      const Array all = space_.remembered[stage] = code_.allocate(Int(32), words);
      code_.add(all.store(0, Internal::make_zero(Int(32, words))));
    }
    for (const Fusion::Folded& folded : fusion_.folded)
      accumulators_.emplace_back(code_, folded.statistic, blocking_.pixels, true);
    const Expr first = code_.let(share_start(task, tasks_, tiles_));
    code_.loop("tile", share_start(task + 1, tasks_, tiles_) - first,
               [&](const Expr& index) { write_tile(tile_at(first + index)); });
    for (size_t i = 0; i < totals.size(); ++i) {
      const int count = totals_of(fusion_.folded[i].statistic);
      for (int index = 0; index < count; ++index)
        totals[i].store(code_, task * count + index, accumulators_[i].total(index));
    }
  }

  // Rows count from the tile's top. Each kept stage runs as far ahead of the sinks as its margin.
  void write_tile(const Tile& tile) {
    for (const Kept& kept : space_.kept) {
      for (Ring& ring : space_.rings[kept.stage])
        ring.start_strip(tile.begin, tile.end - tile.begin);
    }
    const Expr together =
        space_.kept.empty() ? code_.let(select(fusion_.width < blocking_.pixels, 1, tile.rows)) : 1;
    code_.loop("row", tile.rows - (together - 1) + 2 * lead_, [&](const Expr& turn) {
      const Expr row = turn - 2 * lead_;
      for (const Kept& kept : space_.kept) {
        const Expr own = row + kept.margin.y;
        code_.when(own >= max(-kept.margin.y, -tile.top) && own < fusion_.height - tile.top,
                   [&] { write_kept_row(kept, tile, code_.let(tile.top + own)); });
      }
      code_.when(row >= 0, [&] { write_sinks(tile, code_.let(row), together); });
    });
  }

  void write_kept_row(const Kept& kept, const Tile& tile, const Expr& y) {
    const std::vector<Ring>& rings = space_.rings[kept.stage];
    const auto reads_ahead = [&](const Image& input) {
      space_.leads[input] = std::max(space_.leads[input], kept.margin.y);
    };
    if (rings.front().borrows()) {
      reads_ahead(kept.stage);
      return rings.front().hold_if_narrow(y);
    }
    const Expr begin = code_.let(max(tile.begin - kept.margin.x, 0));
    const Expr end = code_.let(tile.end + min(fusion_.width - tile.end, kept.margin.x));
    std::vector<Array> rows;
    for (const Ring& ring : rings) rows.push_back(ring.row(y));
    Line line(space_, kept.stage, y, begin, end);
    line.write([&](Step& step, const Line::Place& place) {
      const Expr values = step.elements(kept.stage);
      for (const Array& row : rows)
        code_.add(row.store(place.x * kept.stage.fixed_channels(), values));
    });
    for (const Ring& ring : rings) ring.add_border(y, begin, end);
    for (const Image& input : line.inputs()) reads_ahead(input);
  }

  // A run is as many whole rows as fit it. A mark is a row of the run, and then a step of the row.
  void write_sinks(const Tile& tile, const Expr& first_row, const Expr& rows) {
    Line line(space_, {}, code_.let(tile.top + first_row), tile.begin, tile.end);
    const Expr shift = code_.let(32 - count_leading_zeros(u32(line.whole_steps())));
    Exprs rows_in_run;
    for (const Fusion::Folded& folded : fusion_.folded)
      rows_in_run.push_back(code_.let(Accumulator::max_run(folded.statistic, true) >> shift));
    const auto rows_before = [&](size_t i, const Expr& row) { return row & (rows_in_run[i] - 1); };
    const auto take = [&](Step& step, const Line::Place& place) {
      for (size_t i = 0; i < accumulators_.size(); ++i) {
        const Expr mark = (rows_before(i, first_row + place.row) << shift) + place.index;
        accumulators_[i].take(step, mark, place.counts);
      }
    };
    const auto end_runs = [&](const Expr& index) {
      const Expr row = first_row + index;
      for (size_t i = 0; i < accumulators_.size(); ++i) {
        const Expr before = rows_before(i, row);
        code_.when(before + 1 == rows_in_run[i] || row + 1 == tile.rows, [&] {
          end_run(accumulators_[i], line,
                  {tile.begin, tile.end, tile.top + row - before, before + 1}, shift);
        });
      }
    };
    line.add_outputs(fusion_.stored);
    line.write(take, rows, end_runs);
  }

  void end_run(Accumulator& accumulator, const Line& line, const Tile& run,
               const Expr& shift) const {
    accumulator.end_run([&](const Expr& pixel) {
      const auto index_of = [&, pixel](const Expr& mark) {
        const Expr step = i32(u32(mark) & ((u32(1) << shift) - 1));
        const Expr x =
            select(step == line.whole_steps(), line.last_x(), run.begin + step * blocking_.pixels);
        return (u32(run.top) + (u32(mark) >> shift)) * u32(fusion_.width) + u32(x) + u32(pixel);
      };
      return Run{run.rows * (line.whole_steps() + i32(line.is_new(pixel))), index_of};
    });
  }

  Code& code_;
  const Fusion& fusion_;
  const RowBlocking& blocking_;
  Constants constants_;
  Workspace space_;
  int lead_ = 0;
  Expr steps_, strips_, bands_, tiles_, tasks_;
  std::vector<Accumulator> accumulators_;
};

}  // namespace

void write_by_rows(Code& code, const Fusion& fusion, const RowBlocking& blocking) {
  Builder(code, fusion, blocking).write();
}

}  // namespace sylvite::gen
