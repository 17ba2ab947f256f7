#include "schedules/cpu/channel_windows.h"

#include "schedules/cpu/pooled_rows.h"
#include "schedules/fused/lanes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

struct Window {
  Array src;
  Expr volume;
  RealCells x, y, z;
  Expr divisor;
  Array output;
};

// What is worked on at once: so many channels from each of the firsts. If `is_along`, each is in
// the window after the last one's, which has the same shape.
struct Group {
  Exprs firsts;
  int lanes;
  bool is_along = false;
};

constexpr int kWindowsTogether = 4;

class Builder {
 public:
  // Wide groups take what they can of a pixel with little to repeat. The rest of it goes a vector
  // at a time with its neighbours, or near an end of the row by fours and pairs of vectors.
  Builder(Code& code, const WindowArguments& in, const WindowBlocking& blocking, int prefetch_bytes)
      : code_(code),
        in_(in),
        combiner_(in.combiner),
        blocking_(blocking),
        prefetch_bytes_(prefetch_bytes) {
    const int wide = blocking_.lanes * blocking_.vectors;
    const Expr& channels = in_.channels;
    groups_ = code_.let(select(channels < wide, 0, (channels - wide / 4 - 1) / wide + 1));
    grouped_ = code_.let(i32(min(u32(channels), u32(groups_) * wide)));
    rest_ = code_.let(divided_up(channels - grouped_, blocking_.lanes));
    const auto [first, count] = in_.x.inner_outputs();
    inner_ = {code_.let(first), code_.let(select(count < kWindowsTogether, 0, count))};
  }

  void write(const PooledRow& row) const {
    if (!combiner_.takes_divisor()) return write(row, true);
    code_.when(
        in_.window_cells() <= kMaxChain, [&] { write(row, true); }, [&] { write(row, false); });
  }

 private:
  // The last vectors are moved back to end with the pixel, and the last neighbours with the row.
  void write(const PooledRow& row, bool is_one_chain) const {
    const auto window_at = [&](const Expr& x, const RealCells& columns, const Expr& counted) {
      return Window{row.src,
                    row.volume,
                    columns,
                    row.rows,
                    row.slices,
                    code_.let(row.divisor * counted),
                    row.output.from(code_.let(i64(x) * i64(in_.channels)))};
    };
    const auto take = [&](const Window& window, const Group& group) {
      is_one_chain ? store(window, group, total_of(window, group)) : sum_by_chains(window, group);
    };
    const int lanes = blocking_.lanes, wide = lanes * blocking_.vectors;
    const auto rest_at = [&](const Expr& vector) {
      return code_.let(grouped_ + min(vector * lanes, in_.channels - grouped_ - lanes));
    };
    const Expr skipped = select(groups_ == 0, inner_.count, 0);
    code_.loop("alone", in_.x.outputs - skipped, [&](const Expr& index) {
      const Expr x = code_.let(index + select(index < inner_.first, 0, skipped));
      const Window window = window_at(x, cells_of(code_, in_.x, x), in_.x.divisor(x));
      const Expr rest = code_.let(select(u32(x - inner_.first) < u32(inner_.count), 0, rest_));
      const auto take_rest = [&](const Expr& first, const Expr& turns, int vectors) {
        code_.loop("rest", turns, [&](const Expr& turn) {
          Exprs firsts;
          for (int i = 0; i < vectors; ++i) firsts.push_back(rest_at(first + turn * vectors + i));
          take(window, {firsts, lanes});
        });
      };
      const Expr fours = blocking_.vectors > 4 ? (rest + 1) / 4 : 0;
      take_rest(0, fours, 4);
      take_rest(4 * fours, (rest - 4 * fours + 1) / 2, 2);
      // Last, since Halide would give its wide registers to the narrow totals of a later loop.
      code_.loop("group", groups_, [&](const Expr& i) {
        take(window, {{code_.let(min(i * wide, in_.channels - wide))}, wide});
      });
    });
    const Expr steps = select(rest_ == 0, 0, divided_up(inner_.count, kWindowsTogether));
    code_.loop("together", steps, [&](const Expr& step) {
      const Expr x =
          code_.let(inner_.first + min(step * kWindowsTogether, inner_.count - kWindowsTogether));
      const Window window = window_at(x, {in_.x.start(x), in_.x.window}, u32(in_.x.window));
      code_.loop("vector", rest_, [&](const Expr& i) {
        take(window, {Exprs(kWindowsTogether, rest_at(i)), lanes, true});
      });
    });
  }

  // From the first window's first channel, where windows lie so many pixels apart.
  Expr offset_of(const Group& group, size_t member, const Expr& pixels) const {
    const int windows = group.is_along ? static_cast<int>(member) : 0;
    return i64(group.firsts[member]) + windows * (i64(pixels) * i64(in_.channels));
  }

  std::vector<Array> registers_with(const Expr& value, const Group& group) const {
    std::vector<Array> all;
    for (size_t i = 0; i < group.firsts.size(); ++i)
      all.push_back(started(code_, each_repeated(value, group.lanes)));
    return all;
  }

  void prefetch(const Array& elements, int lanes) const {
    for (int byte = 0; prefetch_bytes_ > 0 && byte < lanes * elements.type.bytes();
         byte += kCacheLine)
      code_.add(prefetch_of(elements.name, elements.type, elements.first, prefetch_bytes_ + byte));
  }

  // Narrow, so a sum must have no more cells than one chain.
  std::vector<Array> total_of(const Window& window, const Group& group) const {
    const std::vector<Array> totals = registers_with(combiner_.identity(), group);
    const auto combined = [&](const Exprs& v) {
      // With the total last, the test for a NaN is of the cell, and so waits for nothing.
      return Exprs{combiner_.combine(in_.term_of(v[1], v[2], v[3]), v[0])};
    };
    const Expr stride = i64(stride_of(window.src.name)),
               step = i64(in_.x.dilation) * i64(in_.channels);
    const Expr top = code_.let(in_.src_row(window.volume, window.z.first, window.y.first));
    const Expr left = code_.let(i64(window.x.first) * i64(in_.channels));
    code_.loop("slice", window.z.count, [&](const Expr& z) {
      const Expr slice = code_.let(top + z * in_.z.dilation * in_.y.size);
      const Expr corner = code_.let(i64(slice) * stride + left);
      code_.loop("row", window.y.count, [&](const Expr& y) {
        const Expr start = code_.let(corner + i64(y) * (i64(in_.y.dilation) * stride));
        code_.loop("cell", window.x.count, [&](const Expr& x) {
          for (size_t i = 0; i < totals.size(); ++i) {
            const Expr offset = i64(x) * step + offset_of(group, i, in_.x.stride);
            const Array cell = window.src.from(start + offset);
            prefetch(cell, group.lanes);
            const Exprs operands = {totals[i].load(0, group.lanes), cell.load(0, group.lanes),
                                    counting_from(i32(left + offset), group.lanes),
                                    slice + y * in_.y.dilation};
            code_.add(totals[i].store(0, in_each_lane(group.lanes, operands, combined)[0]));
          }
        });
      });
    });
    return totals;
  }

  // Each chain is as many whole rows of a slice as it holds, or else a piece of one.
  void sum_by_chains(const Window& window, const Group& group) const {
    const std::vector<Array> totals = registers_with(combiner_.widen(combiner_.identity()), group);
    const auto for_each_part = [&](const WindowAxis& axis, const RealCells& cells, const Expr& most,
                                   const std::function<void(const RealCells&)>& body) {
      code_.loop("part", i32((u32(cells.count) - 1) / u32(most)) + 1, [&](const Expr& i) {
        body({code_.let(cells.first + i * most * axis.dilation),
              code_.let(min(cells.count - i * most, most))});
      });
    };
    const auto add = [&](const Window& part) {
      const std::vector<Array> chain = total_of(part, group);
      for (size_t i = 0; i < totals.size(); ++i) {
        const Exprs sum = in_each_lane(
            group.lanes, {totals[i].load(0, group.lanes), chain[i].load(0, group.lanes)},
            [&](const Exprs& v) { return Exprs{combiner_.combine(v[0], combiner_.widen(v[1]))}; });
        code_.add(totals[i].store(0, sum[0]));
      }
    };
    const Expr most_rows = i32(max(kMaxChain / u32(in_.x.window), 1));
    for_each_part(in_.z, window.z, 1, [&](const RealCells& z) {
      for_each_part(in_.y, window.y, most_rows, [&](const RealCells& y) {
        for_each_part(in_.x, window.x, kMaxChain, [&](const RealCells& x) {
          add({window.src, window.volume, x, y, {z.first, 1}, {}, {}});
        });
      });
    });
    store(window, group, totals);
  }

  void store(const Window& window, const Group& group, const std::vector<Array>& totals) const {
    for (size_t i = 0; i < totals.size(); ++i) {
      const Exprs results =
          in_each_lane(group.lanes, {totals[i].load(0, group.lanes), window.divisor},
                       [&](const Exprs& v) { return Exprs{combiner_.finish(v[0], v[1])}; });
      const Array output = window.output.from(offset_of(group, i, 1));
      prefetch(output, group.lanes);
      code_.add(output.store(0, results[0]));
    }
  }

  Code& code_;
  const WindowArguments& in_;
  const Combiner& combiner_;
  WindowBlocking blocking_;
  int prefetch_bytes_;
  // Of a pixel: its wide groups, the channels in them, and the vectors after them.
  Expr groups_, grouped_, rest_;
  RealCells inner_;  // The outputs of a row that go together, whose cells are all real.
};

}  // namespace

Func write_by_channels(const WindowArguments& in, const WindowBlocking& blocking,
                       int prefetch_bytes, const Lowering& lowering) {
  Code code;
  const Builder builder(code, in, blocking, prefetch_bytes);
  return write_pooled_rows(code, in, blocking, lowering,
                           [&](const PooledRow& row) { builder.write(row); });
}

}  // namespace sylvite::gen
