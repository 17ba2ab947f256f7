#include "schedules/cpu/chunks_schedule.h"

#include "schedules/fused/accumulator.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kChunkSteps = 128;  // Vectors. A byte can number them, with a value to spare.
constexpr int kPieceSteps = 16;   // That a search takes between its tests for a match.
constexpr int kChains = 4;        // As many as hide the latency of comparing floats.
constexpr int kMaxTasks = 256;
constexpr int kNoChunk = -1;
constexpr const char* kChainsLoop = "chains";

// The fields of the best so far. An `end` is 0 for the least and 1 for the greatest.
constexpr int kValue = 0, kChunk = 2;

Expr comes_before(const Expr& a, const Expr& b) {
  return a.type().is_float() ? is_less(a, b) : a < b;
}

class Builder {
 public:
  Builder(Code& code, const LocatingJob& job, int vector_bytes, int prefetch_bytes)
      : code_(code),
        job_(job),
        fold_(*job.extremes.fold),
        type_(job.extremes.terms.type()),
        length_(job.extremes.terms.extent().row_length),
        height_(job.extremes.terms.extent().height),
        lanes_(vector_bytes / type_.bytes()),
        prefetch_bytes_(prefetch_bytes),
        row_steps_(code.let(divided_up(length_, lanes_))),
        segments_(code.let(divided_up(row_steps_, kChunkSteps))),
        chunk_rows_(code.let(max(quotient(kChunkSteps, row_steps_), 1))) {}

  // One task goes first, since the rest cannot matter once it has met both ends of the type.
  void write(int task_chunks) {
    const Expr chunks = code_.let(segments_ * divided_up(height_, chunk_rows_));
    const Expr first_chunks = code_.let(select(chunks < 2 * task_chunks, chunks, task_chunks));
    const States best = nothing_found(), of_tasks(code_, best.load(0), kMaxTasks);
    code_.loop("turn", 2, [&](const Expr& turn) {
      const Expr begin = turn * first_chunks;
      const Expr count = code_.let(select(turn == 0, first_chunks, chunks - first_chunks));
      code_.when(count > 0 && !is_saturated(best.load(0)), [&] {
        const Expr tasks = code_.let(clamp(count / task_chunks, 1, kMaxTasks));
        const Expr share = code_.let(divided_up(count, tasks));
        code_.loop(
            "task", tasks,
            [&](const Expr& task) {
              of_tasks.store(code_, task,
                             best_of(begin + task * share, min(share, count - task * share)));
            },
            Internal::ForType::Parallel);
        code_.loop("merged", tasks, [&](const Expr& task) { take(best, of_tasks.load(task)); });
      });
    });
    code_.loop("end", 2, [&](const Expr& end) { write_results(best.load(0), end); });
  }

 private:
  // Some whole rows, or a segment of one.
  struct Chunk {
    Expr x, y, steps, rows;
  };

  struct Row {
    Array values, mask;
  };

  static Expr quotient(const Expr& count, const Expr& parts) {
    return i32(u32(count) / u32(parts));
  }

  Chunk chunk_at(const Expr& index) const {
    const Expr band = code_.let(quotient(index, segments_));
    const Expr first_step = (index - band * segments_) * kChunkSteps, y = band * chunk_rows_;
    return {code_.let(first_step * lanes_), code_.let(y),
            code_.let(min(row_steps_ - first_step, kChunkSteps)),
            code_.let(min(height_ - y, chunk_rows_))};
  }

  // A row's last step overlaps the one before it.
  Expr x_of(const Chunk& chunk, const Expr& step) const {
    return min(chunk.x + step * lanes_, length_ - lanes_);
  }

  Row row_at(const Expr& y) const {
    const auto start = [&](const std::string& buffer, Type type) {
      return code_.point_to(type, row_of(buffer, type, y).address());
    };
    return {start(job_.src, type_), is_masked() ? start(job_.mask, UInt(8)) : Array()};
  }

  bool is_masked() const { return job_.extremes.mask.defined(); }

  // What `formula` makes of each lane's own state and its sample at `x`.
  State stepped(State state, const Row& row, const Expr& x,
                const std::function<State(const State&, const Sample&)>& formula) const {
    const auto fields = static_cast<int>(state.size());
    state.push_back(code_.let(row.values.load(x, lanes_)));
    if (is_masked()) state.push_back(code_.let(row.mask.load(x, lanes_)));
    return in_each_lane(lanes_, state, [&](const Exprs& own) {
      Sample sample;
      sample.value = own[fields];
      if (is_masked()) sample.selected = own.back() != 0;
      return formula({own.begin(), own.begin() + fields}, sample);
    });
  }

  State merged_by_lanes(const State& a, const State& b) const {
    const State both = in_each_lane(
        a[0].type().lanes(), {a[0], a[1], b[0], b[1]},
        [&](const Exprs& own) { return fold_.merge({own[0], own[1]}, {own[2], own[3]}); });
    return code_.let_each(both);
  }

  State merged_across(State range) const {
    for (int lanes = lanes_ / 2; lanes > 0; lanes /= 2) {
      const auto from = [&](int first) {
        const auto source_of = [=](int lane) { return first + lane; };
        return State{rearranged(range[0], lanes, source_of),
                     rearranged(range[1], lanes, source_of)};
      };
      range = merged_by_lanes(from(0), from(lanes));
    }
    return range;
  }

  void prefetch(const Row& row, const Expr& x) const {
    for (const Array& stream : {row.values, row.mask}) {
      const int bytes = stream.name.empty() ? 0 : kChains * lanes_ * stream.type.bytes();
      for (int byte = 0; byte < bytes && prefetch_bytes_ > 0; byte += kCacheLine)
        code_.add(prefetch_of(stream.name, stream.type, x, prefetch_bytes_ + byte));
    }
  }

  State range_of(const Chunk& chunk) const {
    std::vector<States> chains;
    for (int i = 0; i < kChains; ++i)
      chains.emplace_back(code_, fold_.identity(), lanes_)
          .store(code_, 0, fold_.identity(), lanes_);
    const auto of = [&](int chain) { return chains[chain].load(0, lanes_); };
    const Expr rounds = code_.let((chunk.steps - 1) / kChains);
    code_.loop("row", chunk.rows, [&](const Expr& index) {
      const Row row = row_at(chunk.y + index);
      const auto step = [&](int chain, const Expr& x) {
        const auto formula = [&](const State& range, const Sample& sample) {
          return fold_.step(range, sample);
        };
        chains[chain].store(code_, 0, stepped(of(chain), row, x, formula), lanes_);
      };
      code_.loop(kChainsLoop, rounds, [&](const Expr& round) {
        const Expr x = chunk.x + round * (kChains * lanes_);
        prefetch(row, x);
        for (int i = 0; i < kChains; ++i) step(i, x + i * lanes_);
      });
      code_.loop("rest", chunk.steps - rounds * kChains,
                 [&](const Expr& i) { step(0, x_of(chunk, rounds * kChains + i)); });
    });
    State range = of(0);
    for (int i = 1; i < kChains; ++i) range = merged_by_lanes(range, of(i));
    return merged_across(range);
  }

  States nothing_found() const {
    State start = fold_.identity();
    start.insert(start.end(), 2, kNoChunk);
    const States best(code_, start, 1);
    best.store(code_, 0, start);
    return best;
  }

  Expr is_saturated(const State& best) const {
    const State crossed = fold_.identity();
    return !comes_before(crossed[1], best[kValue]) && !comes_before(best[kValue + 1], crossed[0]);
  }

  // A tie stays with the earlier.
  void take(const States& best, const State& later) const {
    State kept = best.load(0);
    for (const int end : {0, 1}) {
      const Expr own = kept[kValue + end], other = later[kValue + end];
      const Expr beats = end == 0 ? comes_before(other, own) : comes_before(own, other);
      const Expr wins = code_.let(beats || kept[kChunk + end] == kNoChunk);
      for (const int field : {kValue + end, kChunk + end})
        kept[field] = select(wins, later[field], kept[field]);
    }
    best.store(code_, 0, kept);
  }

  State best_of(const Expr& first, const Expr& count) const {
    const States best = nothing_found();
    code_.loop("chunk", count, [&](const Expr& i) {
      code_.when(!is_saturated(best.load(0)), [&] {
        const State range = range_of(chunk_at(first + i));
        const Expr chunk = select(comes_before(range[1], range[0]), kNoChunk, first + i);
        take(best, {range[0], range[1], chunk, chunk});
      });
    });
    return best.load(0);
  }

  // Its x and y in the buffer. Each lane keeps the number of its first step that matches.
  std::pair<Expr, Expr> first_place(const Chunk& chunk, const Expr& value) const {
    using Internal::VectorReduce;
    const Type mark = UInt(std::min(type_.bits(), 32));
    const Expr none = cast(mark, kChunkSteps);
    const States marks(code_, {none}, lanes_);
    marks.store(code_, 0, {none}, lanes_);
    const auto search = [&](const Expr& row, const Expr& step) {
      const auto formula = [&](const State& found, const Sample& sample) {
        const Expr matches = strict_float(sample.value == value);
        const Expr own = cast(mark, row * chunk.steps + step);
        return State{
            min(found[0],
                select(sample.value_if_selected(matches, Internal::const_false()), own, none))};
      };
      marks.store(code_, 0,
                  stepped(marks.load(0, lanes_), row_at(chunk.y + row), x_of(chunk, step), formula),
                  lanes_);
    };
    // A piece is some whole rows, or part of one. The search ends with the first that has a match.
    const Expr piece_rows = code_.let(max(quotient(kPieceSteps, chunk.steps), 1));
    const Array is_found = started(code_, 0);
    const auto in_piece = [&](const Expr& top, const Expr& left) {
      code_.loop("searched_row", min(chunk.rows - top, piece_rows), [&](const Expr& row) {
        code_.loop("searched", min(chunk.steps - left, kPieceSteps),
                   [&](const Expr& step) { search(top + row, left + step); });
      });
      const Expr first = VectorReduce::make(VectorReduce::Min, marks.load(0, lanes_)[0], 1);
      code_.add(is_found.store(0, i32(first != none)));
    };
    code_.loop("down", divided_up(chunk.rows, piece_rows), [&](const Expr& down) {
      code_.loop("along", divided_up(chunk.steps, kPieceSteps), [&](const Expr& along) {
        code_.when(is_found.load(0) == 0,
                   [&] { in_piece(down * piece_rows, along * kPieceSteps); });
      });
    });
    const Type keys = UInt(16, lanes_);
    const Expr all =
        cast(keys, marks.load(0, lanes_)[0]) * lanes_ + cast(keys, counting_from(0, lanes_));
    const Expr key = code_.let(i32(VectorReduce::make(VectorReduce::Min, all, 1)));
    const Expr row = code_.let(quotient(key / lanes_, chunk.steps));
    return {code_.let(x_of(chunk, key / lanes_ - row * chunk.steps) + key % lanes_), chunk.y + row};
  }

  void write_results(const State& best, const Expr& end) const {
    const auto of_end = [&](int field) {
      return code_.let(select(end == 0, best[field], best[field + 1]));
    };
    const auto write = [&](const Expr& value, const Expr& x, const Expr& y) {
      const Array results{job_.results, Float(64)};
      code_.add(results.store(end, f64(value)));
      code_.add(results.store(2 + 2 * end, f64(x)));
      code_.add(results.store(3 + 2 * end, f64(y)));
    };
    const Expr chunk = of_end(kChunk), value = of_end(kValue);
    code_.when(
        chunk == kNoChunk, [&] { write(0, -1, -1); },
        [&] {
          const auto [x, y] = first_place(chunk_at(chunk), value);
          const Expr joined_rows = code_.let(quotient(x, job_.width));
          // It is read again, for the sign of a zero.
          write(row_at(y).values.load(x), x - joined_rows * job_.width, y + joined_rows);
        });
  }

  Code& code_;
  const LocatingJob& job_;
  const Fold& fold_;
  Type type_;
  Expr length_, height_;
  int lanes_, prefetch_bytes_;
  Expr row_steps_, segments_, chunk_rows_;
};

}  // namespace

void ChunksSchedule::realize(const LocatingJob& job, const Lowering& lowering) const {
  const int vector_bytes = lowering.target().natural_vector_size(UInt(8));
  Code code;
  Builder(code, job, vector_bytes, prefetch_bytes_)
      .write(task_kib_ * 1024 / (kChunkSteps * vector_bytes));
  make_body(code, {job.src, job.mask, job.results}, lowering);
  if (prefetch_bytes_ > 0) omit_prefetches_on_amd(lowering, Var(kChainsLoop));
}

}  // namespace sylvite::gen
