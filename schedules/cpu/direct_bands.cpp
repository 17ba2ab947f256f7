#include "schedules/cpu/direct_bands.h"

#include "generators/pipeline/stand_in.h"
#include "schedules/cpu/bands.h"
#include "schedules/cpu/direct_sums.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/fused/step.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kMostHalo = 32;  // The elements of a window of 9 pixels, but for its own.
constexpr int kMargin = 64;    // On each side of a copy.
// To prefetch the next band instead would push this one out of the first cache.
constexpr int kBytesAhead = 256;

Expr border_of(const BorderRule& rule) {
  const auto number = [](Border border) { return static_cast<int>(border); };
  return select(rule.constant, number(Border::constant), rule.replicate, number(Border::replicate),
                rule.wraps, number(Border::wrap), rule.repeats_edge, number(Border::reflect),
                number(Border::reflect101));
}

class Builder {
 public:
  Builder(Code& code, const ConvolveArguments& in, const DirectBlocking& blocking, std::string dst)
      : code_(code),
        in_(in),
        blocking_(blocking),
        size_(in.src.extent()),
        type_(in.src.type()),
        src_(in.src.as<Loaded>()->buffer.name()),
        dst_(std::move(dst)),
        height_(static_cast<int>(*Internal::as_const_int(in.filter.window.height))),
        // Dot products read past their taps.
        end_(std::max(blocking.width, (in.form == Form::bytes ? 2 : 1) * kMostHalo)),
        length_(code.let(size_.row_length)),
        left_(code.let(in.filter.window.width / 2 * size_.channels)),
        right_(code.let((in.filter.window.width - 1) / 2 * size_.channels)),
        border_(code.let(border_of(in.filter.border))) {}

  void write() {
    const auto write_task = [&](const BandLoop& for_each_band) {
      const DirectSums sums(code_, in_, blocking_);
      find_stand_ins();
      for_each_band([&](const Expr& top) { write_band(sums, top); });
    };
    share_bands(code_, {length_, size_.height, blocking_.rows, blocking_.task_elements},
                write_task);
  }

 private:
  int read_rows() const { return blocking_.rows + height_ - 1; }
  const Expr& is_constant() const { return in_.filter.border.constant; }

  // A row of the border value; or else, for each element before a row and then after it, the one
  // that stands for it.
  void find_stand_ins() {
    Exprs values;
    for (const Expr& value : in_.filter.border.value) values.push_back(cast(type_, value));
    pattern_ =
        pattern_of(code_, values, size_.channels, end_ + kMostHalo + kChannelCycle, is_constant());
    stand_ins_ = code_.allocate(Int(32), kMostHalo);
    const Expr before = in_.filter.window.width / 2;
    code_.loop("outside", in_.filter.window.width - 1, [&](const Expr& i) {
      const Expr x = i64(i - before) + select(i < before, 0, size_.width);
      const Expr first = code_.let(max(stand_in(border_, x, size_.width), 0) * size_.channels);
      code_.loop("channel", size_.channels, [&](const Expr& channel) {
        code_.add(stand_ins_.store(i * size_.channels + channel, first + channel));
      });
    });
  }

  // The address of each row that a band reads, or 0 for one of the border value.
  Array find_rows(const Expr& top) {
    const Array addresses = code_.allocate(UInt(64), read_rows());
    const Expr first = code_.let(top - height_ / 2);
    const auto inside = [&] {
      for (int i = 0; i < read_rows(); ++i)
        code_.add(addresses.store(i, row_of(src_, type_, first + i).address()));
    };
    code_.when(is_inside(top), inside, [&] {
      code_.loop("row", read_rows(), [&](const Expr& i) {
        const Expr row = code_.let(i64(first) + i);
        const Expr y = code_.let(inside_or_stand_in(border_, row, size_.height));
        code_.add(addresses.store(i, select(y < 0, u64(0), row_of(src_, type_, y).address())));
      });
    });
    return addresses;
  }

  Expr is_inside(const Expr& top) const {
    return top >= height_ / 2 && size_.height - top >= blocking_.rows + (height_ - 1) / 2;
  }

  // What the `end_` outputs from `first` read. LLVM would drop stores by any other name than that
  // which loads them.
  void copy_end(const Array& addresses, const std::vector<Array>& cells, const Expr& first) {
    std::vector<Array> copies;
    for (const Array& row : cells) copies.push_back(row.from(i64(left_)));
    const Expr start = code_.let(max(first - left_, 0));
    const Expr later = code_.let(first + min(right_, length_ - end_ - first));
    const Expr pattern = code_.let(pattern_.from(start % kChannelCycle - start).address());
    std::vector<Array> rows;
    for (int i = 0; i < read_rows(); ++i)
      rows.push_back(
          code_.point_to(type_, select(addresses.load(i) == 0, pattern, addresses.load(i))));
    code_.when(
        length_ < end_,
        [&] {
          for (int i = 0; i < read_rows(); ++i) copy_few(code_, rows[i], copies[i], length_);
        },
        [&] {
          for (int i = 0; i < read_rows(); ++i) {
            for (const Expr& index : {start, later})
              code_.add(copies[i].store(index, rows[i].load(index, end_)));
          }
        });
    const Expr from = code_.let(select(first < left_, 0, left_));
    const Expr to = left_ + select(length_ - first - right_ < end_, right_, 0);
    code_.loop("outside", to - from, [&](const Expr& turn) {
      const Expr index = from + turn, source = code_.let(stand_ins_.load(index));
      const Expr place = code_.let(i64(index - left_) + select(index < left_, 0, length_));
      const auto fill = [&](const std::function<Expr(int)>& value_in) {
        for (int i = 0; i < read_rows(); ++i) code_.add(copies[i].store(place, value_in(i)));
      };
      code_.when(
          is_constant(), [&] { fill([&](int) { return pattern_.load(source); }); },
          [&] { fill([&](int i) { return rows[i].load(source); }); });
    });
  }

  // A band has an end, a middle and an end. One that reads a row of the border value is all ends.
  // Rows of cells start with the first window, since Halide refuses a constant negative index.
  void write_band(const DirectSums& sums, const Expr& top) {
    const Array addresses = find_rows(top);
    const Expr is_narrow = length_ < end_, ends = code_.let(divided_up(length_, end_));
    const Expr has_middle = code_.let(ends > 2 && (is_inside(top) || !is_constant()));
    const int pitch = end_ + 2 * kMargin;
    const Array copies = code_.allocate(type_, read_rows() * pitch).from(kMargin);
    const Type result = in_.filter.result;
    const Array spare = code_.allocate(result, blocking_.rows * end_),
                own = row_of(dst_, result, top);
    const Array output = code_.point_to(result, select(is_narrow, spare.address(), own.address()));
    const Expr stride = code_.let(i64(select(is_narrow, end_, stride_of(dst_))));
    const Expr rows = code_.let(min(size_.height - top, blocking_.rows));
    std::vector<Array> outputs;
    for (int i = 0; i < blocking_.rows; ++i)
      outputs.push_back(output.from(code_.let(min(i, rows - 1) * stride)));
    code_.loop("piece", select(has_middle, 3, ends), [&](const Expr& piece) {
      const Expr is_middle = code_.let(has_middle && piece == 1);
      const Expr last_end = max(length_ - end_, 0);
      const Expr first =
          code_.let(select(has_middle && piece == 2, last_end, min(piece * end_, last_end)));
      std::vector<Array> cells;
      for (int i = 0; i < read_rows(); ++i) {
        const Expr copy = copies.from(i * pitch - i64(first)).address();
        const Expr row = select(is_middle, addresses.load(i), copy);
        cells.push_back(code_.point_to(type_, row - u64(left_ * type_.bytes())));
      }
      code_.when(!is_middle, [&] { copy_end(addresses, cells, first); });
      const Expr count = select(is_middle, length_ - 2 * end_, end_);
      const Expr last = code_.let(
          i64(length_) + select(is_middle, left_ - sums.farthest_load() - blocking_.width, end_));
      code_.loop("block", divided_up(count, blocking_.width), [&](const Expr& block) {
        const Expr x = code_.let(min(i64(first) + i64(block) * blocking_.width, last));
        prefetch_ahead_of(cells, outputs, x);
        sums.write_block(cells, outputs, x);
      });
    });
    code_.loop("narrow", select(is_narrow, rows, 0), [&](const Expr& row) {
      copy_few(code_, spare.from(row * end_), own.from(i64(row) * stride_of(dst_)), length_);
    });
  }

  void prefetch_ahead_of(const std::vector<Array>& cells, const std::vector<Array>& outputs,
                         const Expr& x) {
    const auto prefetch = [&](const Array& row) {
      for (int byte = 0; byte < blocking_.width * row.type.bytes(); byte += kCacheLine)
        code_.add(prefetch_of(row.name, row.type, row.first + x, kBytesAhead + byte));
    };
    for (int i = 0; i < blocking_.rows; ++i) {
      if (blocking_.prefetches_source) prefetch(cells[height_ - 1 + i]);
      if (blocking_.prefetches_output) prefetch(outputs[i]);
    }
  }

  Code& code_;
  const ConvolveArguments& in_;
  const DirectBlocking& blocking_;
  const Extent& size_;
  Type type_;
  std::string src_, dst_;
  int height_;  // Of the window.
  int end_;     // The outputs in each row of an end.
  Expr length_;
  Expr left_, right_;  // The elements that a window reaches to each side.
  Expr border_;
  Array pattern_, stand_ins_;
};

}  // namespace

void write_direct_bands(Code& code, const ConvolveArguments& in, const DirectBlocking& blocking,
                        const std::string& dst) {
  Builder(code, in, blocking, dst).write();
}

}  // namespace sylvite::gen
