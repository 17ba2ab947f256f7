#include "schedules/cuda/stencil_tiles.h"

#include "generators/pipeline/values.h"
#include "schedules/cuda/buffer_loads.h"
#include "schedules/cuda/threads.h"
#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using namespace Halide::Internal;

constexpr int kMostHalo = 4 * (kMaxWindowSide - 1);
constexpr int kTapWords =
    kMaxWindowSide + 1;  // For each column of a window, where bytes are packed.
constexpr const char* kSum = "sum";

// Calls `body` with what is left of `formula` on each side of those branches that are the same for
// every sum, so that a thread takes them once.
void past_branches(Code& code, const Expr& formula, const std::function<void(const Expr&)>& body) {
  struct Taker : IRMutator {
    using IRMutator::visit;
    Expr visit(const Call* call) override {
      if (!call->is_intrinsic(Call::if_then_else) || has_taken ||
          expr_uses_var(call->args[0], kSum))
        return IRMutator::visit(call);
      has_taken = true;
      condition = call->args[0];
      return call->args[holds ? 1 : 2];
    }
    bool holds = true, has_taken = false;
    Expr condition;
  };
  Taker chosen, other;
  other.holds = false;
  const Expr if_so = chosen.mutate(formula), if_not = other.mutate(formula);
  if (!chosen.has_taken) return body(formula);
  code.when(
      chosen.condition, [&] { past_branches(code, if_so, body); },
      [&] { past_branches(code, if_not, body); });
}

// A staged cell is one element, or for u8 the same element of four rows. One instruction then
// multiplies two of those by their taps.
class Builder {
 public:
  Builder(Code& code, const Image& image, int rows, int warps, std::set<std::string>& buffers)
      : code_(code),
        image_(image),
        sums_image_(image.inputs().front()),
        src_(sums_image_.inputs().front()),
        stencil_(*sums_image_.as<Stencil>()),
        extent_(src_.extent()),
        buffers_(buffers),
        cell_rows_(src_.type() == UInt(8) ? 4 : 1),
        columns_(is_packed() ? 4 : 2),
        rows_((rows + cell_rows_ - 1) / cell_rows_ * cell_rows_),
        warps_(warps) {}

  Expr blocks() const {
    return divided_up(extent_.row_length, width()) * divided_up(extent_.height, height());
  }

  void write(const std::string& output) {
    const Expr across = code_.let(divided_up(extent_.row_length, width()));
    const Type cell = is_packed() ? UInt(32) : src_.type();
    const int cells = pitch() * ((height() + kMaxWindowSide - 2) / cell_rows_ + 1);
    const int bytes = cells * cell.bytes() + (is_packed() ? 4 * kMaxWindowSide * kTapWords : 0);
    launch_blocks(code_, blocks(), warps_ * kWarp, bytes, [&](const Launched& own) {
      thread_ = own.thread;
      tile_ = {own.shared, cell};
      taps_ = {own.shared, Int(32), cells};
      const auto [band, column] = split(code_, own.block, across);
      top_ = code_.let(band * height());
      first_own_ = code_.let(column * width());
      // A row's last tile is moved back to end with it.
      left_ = code_.let(max(min(first_own_, extent_.row_length - width()), 0));
      stage();
      if (is_packed()) stage_taps();
      wait_for_block(code_);
      sum();
      store(output);
    });
  }

 private:
  bool is_packed() const { return cell_rows_ > 1; }
  int width() const { return columns_ * kWarp; }
  int height() const { return rows_ * warps_; }
  int pitch() const { return width() + kMostHalo; }
  Expr loading(const Expr& value) const { return with_buffer_loads(value, buffers_); }
  // Of taps down a column, with room for a zero before them.
  Expr pairs() const { return stencil_.window.height / 2 + 1; }

  BorderedIndex source_row(const Expr& staged) const {
    return {stencil_.border, top_, staged - stencil_.window.height / 2, extent_.height};
  }

  Expr cell_of(const Exprs& values) const {
    if (!is_packed()) return values[0];
    const auto joined = [](const Expr& low, const Expr& high, int picks) {
      return instruction("nvvm.prmt", UInt(32), {u32(low), u32(high), picks});
    };
    return joined(joined(values[0], values[1], 0x1140), joined(values[2], values[3], 0x1140),
                  0x5410);
  }

  // Under the tile's own columns only the rows can be outside, which takes fewer instructions.
  void stage() {
    const Window& window = stencil_.window;
    const Expr cell_rows =
        code_.let(is_packed() ? (height() / 2 + pairs()) / 2 : height() + window.height - 1);
    const Expr before = code_.let(window.width / 2 * extent_.channels);
    const Expr reaches_outside =
        top_ < window.height / 2 || extent_.height - top_ < height() + window.height;
    const Expr is_plain =
        code_.let(extent_.row_length >= width() && !(stencil_.border.constant && reaches_outside));
    const Expr warp = warp_of(thread_), lane = lane_of(thread_);
    code_.loop(
        "own", select(is_plain, divided_up(max(cell_rows - warp, 0), warps_), 0),
        [&](const Expr& turn) {
          const Expr row = code_.let(turn * warps_ + warp);
          Exprs ys;
          for (int i = 0; i < cell_rows_; ++i)
            ys.push_back(code_.let(source_row(row * cell_rows_ + i).index));
          for (int k = 0; k < columns_; ++k) {
            Exprs values;
            for (const Expr& y : ys)
              values.push_back(loading(value_at(src_, left_ + lane + k * kWarp, y)));
            code_.add(tile_.store(row * pitch() + before + lane + k * kWarp, cell_of(values)));
          }
        });

    const Expr count = code_.let((window.width - 1) * extent_.channels +
                                 select(is_plain, 0, min(extent_.row_length, width())));
    const int threads = warps_ * kWarp;
    code_.loop(
        "rest", divided_up(max(count * cell_rows - thread_, 0), threads), [&](const Expr& turn) {
          const auto [row, place] = split(code_, turn * threads + thread_, count);
          stage_bordered(row, code_.let(place + select(is_plain && place >= before, width(), 0)));
        });
  }

  void stage_bordered(const Expr& row, const Expr& column) {
    const Expr &channels = extent_.channels, first = code_.let(pixel_of(left_, channels));
    const Expr element = code_.let(left_ - first * channels + column),
               pixel = code_.let(pixel_of(element, channels));
    const Expr channel = code_.let(element - pixel * channels);
    const BorderedIndex x(stencil_.border, first, pixel - stencil_.window.width / 2, extent_.width);
    const Expr source = code_.let(x.index * channels + channel);
    const Expr outside = code_.let(cast(src_.type(), mux(channel, stencil_.border.value)));
    Exprs values;
    for (int i = 0; i < cell_rows_; ++i) {
      const BorderedIndex y = source_row(row * cell_rows_ + i);
      values.push_back(select(stencil_.border.constant && (x.outside || y.outside), outside,
                              code_.let(loading(value_at(src_, source, code_.let(y.index))))));
    }
    code_.add(tile_.store(row * pitch() + column, cell_of(values)));
  }

  // Word 2i has the taps that meet the ith pair of rows from an even output's own, and word 2i + 1
  // those from the row above an odd one's.
  void stage_taps() {
    const Expr warp = warp_of(thread_), word = lane_of(thread_), last = stencil_.window.height - 1;
    code_.loop(
        "taps", divided_up(max(stencil_.window.width - warp, 0), warps_), [&](const Expr& turn) {
          const Expr column = turn * warps_ + warp, first = word - 2 * (word & 1);
          const auto tap = [&](const Expr& row) {
            return select(u32(row) <= u32(last),
                          loading(stencil_.term(u8(1), column, clamp(row, 0, last))), 0);
          };
          code_.add(
              taps_.store(column * kTapWords + word, (tap(first) & 0xffff) | tap(first + 1) << 16));
        });
  }

  void for_each_sum(const std::function<void(int row, int column, int index)>& body) const {
    for (int i = 0; i < rows_ * columns_; ++i) body(i / columns_, i % columns_, i);
  }

  // For `count` steps down a column of the window, of which `add` takes a few at a time.
  void by_runs(const Expr& count, int run,
               const std::function<void(const Expr& first, int steps)>& add) {
    const Expr runs = code_.let(i32(u32(count) / run));
    code_.loop("run", runs, [&](const Expr& i) { add(i * run, run); });
    const Expr taken = runs * run;
    for (int rest = 1; rest < run; ++rest)
      code_.when(count - taken == rest, [&] { add(taken, rest); });
  }

  void add_pairs(const Array& cells, const Expr& column, const Expr& first, int count) {
    Exprs taps;
    for (int i = 0; i < 2 * count; ++i)
      taps.push_back(code_.let(taps_.load(column * kTapWords + 2 * first + i)));
    for_each_sum([&](int row, int k, int index) {
      Expr total = sums_.load(index);
      for (int i = 0; i < count; ++i) {
        const int pair = row / 2 + i;
        const Expr cell = cells.load((first / 2 + pair / 2) * pitch() + k * kWarp);
        total = instruction("nvvm.idp2a.s.u", Int(32),
                            {taps[2 * i + row % 2], i32(cell), make_bool(pair % 2 == 1), total});
      }
      code_.add(sums_.store(index, total));
    });
  }

  // Each column has a total of its own, so that no chain of floats is longer than a side.
  void add_column(const Array& cells, const Expr& column) {
    const Type type = sums_image_.type();
    const Array totals = type.is_float() ? zeros() : sums_;
    by_runs(stencil_.window.height, 3, [&](const Expr& first, int count) {
      for_each_sum([&](int row, int k, int index) {
        Expr total = totals.load(index);
        for (int i = 0; i < count; ++i)
          total += loading(stencil_.term(cells.load((first + row + i) * pitch() + k * kWarp),
                                         column, first + i));
        code_.add(totals.store(index, total));
      });
    });
    if (!type.is_float()) return;
    for_each_sum(
        [&](int, int, int i) { code_.add(sums_.store(i, sums_.load(i) + totals.load(i))); });
  }

  Array zeros() const {
    const Array all = code_.allocate(sums_image_.type(), rows_ * columns_);
    for_each_sum([&](int, int, int i) { code_.add(all.store(i, make_zero(all.type))); });
    return all;
  }

  void sum() {
    sums_ = zeros();
    const Expr own =
        code_.let(warp_of(thread_) * (rows_ / cell_rows_ * pitch()) + lane_of(thread_));
    code_.loop("column", stencil_.window.width, [&](const Expr& column) {
      const Array cells = tile_.from(code_.let(own + column * extent_.channels));
      if (!is_packed()) return add_column(cells, column);
      by_runs(pairs(), 2,
              [&](const Expr& first, int count) { add_pairs(cells, column, first, count); });
    });
  }

  void store(const std::string& output) {
    const Expr sum = Variable::make(sums_image_.type(), kSum);
    const auto is_sum = [&](const Image& stage, const Place&) {
      return stage == sums_image_ ? sum : Expr();
    };
    const Expr first_row = warp_of(thread_) * rows_,
               rows = code_.let(extent_.height - top_ - first_row);
    const Expr x = code_.let(i64(left_) + lane_of(thread_));
    Exprs is_own;
    for (int k = 0; k < columns_; ++k)
      is_own.push_back(
          code_.let(x + k * kWarp >= first_own_ && x + k * kWarp < extent_.row_length));
    const Expr corner = code_.let(row_of(output, image_.type(), i64(top_) + first_row).first + x);
    past_branches(code_, value_at(image_, {0, 0, 1}, {is_sum}), [&](const Expr& formula) {
      const auto store_row = [&](int row, bool is_whole) {
        const Array to{output, image_.type(), held(code_, corner + i64(stride_of(output)) * row)};
        for (int k = 0; k < columns_; ++k) {
          const Expr value = substitute(kSum, sums_.load(row * columns_ + k), formula);
          code_.when(is_whole ? const_true() : is_own[k],
                     [&] { code_.add(to.store(k * kWarp, value)); });
        }
      };
      code_.when(
          rows >= rows_ && extent_.row_length - first_own_ >= width(),
          [&] {
            for (int row = 0; row < rows_; ++row) store_row(row, true);
          },
          [&] {
            for (int row = 0; row < rows_; ++row)
              code_.when(row < rows, [&] { store_row(row, false); });
          });
    });
  }

  Code& code_;
  const Image &image_, &sums_image_, &src_;
  const Stencil& stencil_;
  const Extent& extent_;
  std::set<std::string>& buffers_;
  int cell_rows_;
  int columns_, rows_;  // Of a thread's sums.
  int warps_;
  Expr thread_, top_, left_;
  Expr first_own_;  // The tile stores no element before this.
  Array tile_, taps_, sums_;
};

}  // namespace

void write_stencil_tiles(Code& code, const Image& image, const std::string& output, int rows,
                         int warps, std::set<std::string>& buffers) {
  constexpr int kFewRows = 4;  // For an image that would leave SMs idle.
  Builder high(code, image, rows, warps, buffers);
  if (rows <= kFewRows) return high.write(output);
  Builder low(code, image, kFewRows, warps, buffers);
  code.when(
      high.blocks() < multiprocessors(code), [&] { low.write(output); },
      [&] { high.write(output); });
}

}  // namespace sylvite::gen
