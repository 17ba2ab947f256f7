#include "schedules/fused/resample_blocks.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Axis = Resample::Axis;

Axis either(Code& code, const Expr& is_first, const Axis& a, const Axis& b) {
  const auto of = [&](Expr Axis::* field) {
    return code.let(select(is_first, a.*field, b.*field));
  };
  return {of(&Axis::from), of(&Axis::to), of(&Axis::filter), of(&Axis::taps), of(&Axis::bits)};
}

struct BlockSize {
  Expr width, height;

  Expr blocks_in(const ResampleOutput& dst) const {
    return divided_up(dst.width, width) * divided_up(dst.height, height);
  }
};

// A larger block works out fewer weights for each pixel, but a GPU needs a few hundred blocks.
BlockSize size_for(Code& code, const ResampleOutput& dst, const Expr& items,
                   const BlockRunner& runner) {
  constexpr int kLeastBlocks = 264;
  const Expr least = BlockSize{kBlockWidth, runner.rows}.blocks_in(dst);
  const Expr spare = code.let(i32(min(i64(least) * items / kLeastBlocks, INT16_MAX)));
  const Expr across = code.let(clamp(spare / runner.most_down, 1, runner.most_across));
  return {code.let(kBlockWidth * across),
          code.let(runner.rows * clamp(spare, 1, runner.most_down))};
}

// A block's weights: an entry for each of its columns, and then for each of its rows.
class Block {
 public:
  // Each entry has two f64, and then a first pixel, a count and the weights. Its odd size spreads
  // the entries over the banks of shared memory.
  static int entry_words(const BlockRunner& runner) { return (3 + runner.tabled_taps / 2) | 1; }
  static int most_entries(const BlockRunner& runner) {
    return kBlockWidth * runner.most_across + runner.rows * runner.most_down;
  }
  static int words(const BlockRunner& runner) { return most_entries(runner) * entry_words(runner); }

  // `index` counts an output's blocks.
  Block(Code& code, const ResampleJob& job, const BlockRunner& runner, const ResampleOutput& dst,
        BlockSize size, const Expr& index, Array memory)
      : code_(code),
        job_(job),
        runner_(runner),
        dst_(dst),
        size_(std::move(size)),
        memory_(std::move(memory)) {
    const Expr across = u32(divided_up(dst.width, size_.width));
    left_ = code.let(i32(u32(index) % across) * size_.width);
    top_ = code.let(i32(u32(index) / across) * size_.height);
    runner.workers(most_entries(runner), [&](const Expr& entry) {
      code.when(entry < size_.width + size_.height, [&] { fill(entry); });
    });
  }

  // For each pixel of the output that is in the block.
  void for_each_pixel(const std::function<void(const Expr& x, const Expr& y)>& body) const {
    const auto share = [&](const Expr& first, const Expr& count, int step,
                           const Code::LoopBody& each) {
      code_.loop("share", divided_up(max(count - first, 0), step),
                 [&](const Expr& i) { each(first + i * step); });
    };
    runner_.workers(kBlockWidth * runner_.rows, [&](const Expr& worker) {
      share(worker % kBlockWidth, min(dst_.width - left_, size_.width), kBlockWidth,
            [&](const Expr& column) {
              share(
                  worker / kBlockWidth, min(dst_.height - top_, size_.height), runner_.rows,
                  [&](const Expr& row) { body(code_.let(left_ + column), code_.let(top_ + row)); });
            });
    });
  }

  Expr value(const Expr& x, const Expr& y, const Expr& channel, bool is_fine) const {
    const Expr& swaps = job_.how.across_first;
    const Expr column = x - left_, row = size_.width + y - top_;
    const Line inner =
        line(select(swaps, column, row), either(code_, swaps, job_.how.across, job_.how.down));
    const Line outer =
        line(select(swaps, row, column), either(code_, swaps, job_.how.down, job_.how.across));
    const ResampleJob::Channel own = job_.channel(channel);
    const ResampleJob::Plane plane = job_.plane(own.plane);
    const Array source = code_.point_to(job_.type, plane.address);
    const Exprs names = {code_.let(plane.pitch), code_.let(plane.shift_y), code_.let(own.shift_x),
                         code_.let(own.step), code_.let(own.offset)};
    return sum(outer, is_fine, [&](const Expr& j) {
      return sum(inner, false, [&](const Expr& i) {
        const Expr from_x = select(swaps, i, j) + job_.phase_x,
                   from_y = select(swaps, j, i) + job_.phase_y;
        return source.load(i64(from_y >> u32(names[1])) * names[0] +
                           ((from_x >> u32(names[2])) * names[3] + names[4]));
      });
    });
  }

 private:
  struct Line {
    Axis axis;
    Weighing weighing;
    Array weights;
  };

  Array reals_of(const Expr& entry) const {
    return {memory_.name, Float(64), memory_.first + entry * entry_words(runner_)};
  }
  Array integers_of(const Expr& entry) const {
    return {memory_.name, Int(32), 2 * (reals_of(entry).first + 2)};
  }

  void fill(const Expr& entry) const {
    const Expr is_column = entry < size_.width;
    const Axis axis = either(code_, is_column, job_.how.across, job_.how.down);
    const Expr wanted =
        select(is_column, i64(left_) - job_.left, i64(top_) - size_.width - job_.top) + entry;
    const Weighing output =
        weigh(code_, job_.how, axis, code_.let(i32(clamp(wanted, 0, i64(axis.to - 1)))));
    code_.add(reals_of(entry).store(0, output.at.distance));
    code_.add(reals_of(entry).store(1, output.scale));
    code_.add(integers_of(entry).store(0, output.at.first));
    code_.add(integers_of(entry).store(1, output.at.count));
    code_.loop("tap", min(output.at.count, runner_.tabled_taps), [&](const Expr& tap) {
      code_.add(
          integers_of(entry).store(2 + tap, weight_bits(job_.how, axis, job_.type, output, tap)));
    });
  }

  Line line(const Expr& index, const Axis& axis) const {
    const Expr entry = code_.let(index);
    const Array reals = reals_of(entry), integers = integers_of(entry);
    return {
        axis,
        {{code_.let(integers.load(0)), code_.let(integers.load(1)), reals.load(0)}, reals.load(1)},
        integers.from(2)};
  }

  Expr weight(const Line& line, const Expr& tap) const {
    const Array bits = code_.allocate(Int(32), 1);
    code_.when(
        tap < runner_.tabled_taps, [&] { code_.add(bits.store(0, line.weights.load(tap))); },
        [&] {
          code_.add(bits.store(0, weight_bits(job_.how, line.axis, job_.type, line.weighing, tap)));
        });
    return bits.load(0);
  }

  // `value_at` is given each pixel of the footprint. The result has the source's type, or is fine.
  Expr sum(const Line& line, bool is_fine, const std::function<Expr(const Expr&)>& value_at) const {
    const Resample::Footprint& at = line.weighing.at;
    if (job_.type != UInt(8)) {
      const Expr real = real_sums(
          code_, job_.type, {0.0F}, at.count, [&](const Expr& tap) { return weight(line, tap); },
          [&](const Expr& tap) { return Exprs{f32(value_at(at.first + tap))}; })[0];
      return job_.type.is_float() ? real : cast(job_.type, rounded_within(job_.type, real));
    }
    const int kept_bits = is_fine ? kFineBits : 0;
    const Expr shift = u64(line.axis.bits - kept_bits);
    const Array total = code_.allocate(Int(64), 1);
    code_.add(total.store(0, i64(1) << (shift - 1)));
    code_.loop("tap", at.count, [&](const Expr& tap) {
      const Expr value = code_.let(value_at(at.first + tap));
      code_.add(total.store(0, total.load(0) + i64(i32(value) * weight(line, tap))));
    });
    return cast(is_fine ? Int(16) : UInt(8),
                clamp(i32(total.load(0) >> shift), 0, 255 << kept_bits));
  }

  Code& code_;
  const ResampleJob& job_;
  const BlockRunner& runner_;
  const ResampleOutput& dst_;
  BlockSize size_;
  Array memory_;
  Expr left_, top_;
};

}  // namespace

void resize_by_blocks(Code& code, const ResizeJob& job, const BlockRunner& runner) {
  const ResampleJob& source = job.source;
  const BlockSize size = size_for(code, job.dst, 1, runner);
  runner.blocks(
      size.blocks_in(job.dst), Block::words(runner), [&](const Expr& index, const Array& memory) {
        const Block block(code, source, runner, job.dst, size, index, memory);
        block.for_each_pixel([&](const Expr& x, const Expr& y) {
          code.loop("channel", source.channels, [&](const Expr& channel) {
            code.add(row_of(job.dst.buffer, job.dst.type, y)
                         .store(x * source.channels + channel, block.value(x, y, channel, false)));
          });
        });
      });
}

void write_pixel(Code& code, const PreprocessJob& job, const ResampleJob& source, const Expr& item,
                 const Expr& x, const Expr& y, const std::function<Exprs()>& fine_values) {
  const Finishing& finishing = job.finishing;
  const Expr is_inside = code.let(u32(x) - u32(source.left) < u32(source.how.across.to) &&
                                  u32(y) - u32(source.top) < u32(source.how.down.to));
  const Array fine = code.allocate(Int(16), 3);
  const auto store = [&](const Exprs& values) {
    const Exprs named = code.let_each(values);
    for (int i = 0; i < 3; ++i) code.add(fine.store(i, named[i]));
  };
  const auto pixel = [&] { return Exprs{fine.load(0), fine.load(1), fine.load(2)}; };
  store(Exprs(3, i16(0)));
  code.when(is_inside, [&] { store(fine_values()); });
  code.when(finishing.is_yuv, [&] { store(finishing.to_rgb(pixel())); });
  code.when(finishing.makes_gray, [&] { code.add(fine.store(0, finishing.to_gray(pixel()))); });
  for (int channel = 0; channel < 3; ++channel) {
    code.when(channel < job.channels, [&] {
      const Expr value = finishing.stored(mux(finishing.source_of(channel), pixel()), channel);
      code.add(job.row(item, channel, y)
                   .store(select(job.is_planar, x, x * job.channels + channel),
                          select(is_inside, value, finishing.padding(channel))));
    });
  }
}

// Values that the host loads become arguments of a GPU's launch.
ItemReader item_reader(Code& code, const PreprocessJob& job, const BlockRunner& runner) {
  const Array items{job.items_buffer, UInt(64)};
  if (runner.reads_host_memory)
    return [&, items](const Expr& item, const Array&) {
      return job.source(code, items.from(item * kItemWords));
    };
  Exprs words;
  for (int i = 0; i < detail::kMostItems * kItemWords; ++i)
    words.push_back(code.let(items.load(i)));
  return [&, words](const Expr& item, const Array& memory) {
    const std::function<void(int, int)> copy_among = [&](int first, int count) {
      if (count > 1) {
        code.when(
            item < first + count / 2, [&] { copy_among(first, count / 2); },
            [&] { copy_among(first + count / 2, count - count / 2); });
      }
      for (int i = 0; i < kItemWords && count == 1; ++i)
        code.add(memory.store(i, words[first * kItemWords + i]));
    };
    runner.workers(1, [&](const Expr&) { copy_among(0, detail::kMostItems); });
    return job.source(code, memory);
  };
}

void preprocess_by_blocks(Code& code, const PreprocessJob& job, const BlockRunner& runner) {
  const ItemReader read_item = item_reader(code, job, runner);
  const BlockSize size = size_for(code, job.dst, job.items, runner);
  const Expr each = code.let(size.blocks_in(job.dst));
  const auto in_block = [&](const Expr& index, const Array& memory) {
    const Expr item = code.let(i32(u32(index) / u32(each)));
    const ResampleJob source = read_item(item, memory);
    const Block block(code, source, runner, job.dst, size, index - item * each,
                      memory.from(kItemWords));
    block.for_each_pixel([&](const Expr& x, const Expr& y) {
      write_pixel(code, job, source, item, x, y, [&] {
        // Each channel moves the others down, so that all stay in registers.
        const Array fine = code.allocate(Int(16), 3);
        for (int i = 0; i < 3; ++i) code.add(fine.store(i, i16(0)));
        code.loop("channel", source.channels, [&](const Expr& i) {
          const Expr value = code.let(block.value(x, y, source.channels - 1 - i, true));
          for (const int later : {2, 1}) code.add(fine.store(later, fine.load(later - 1)));
          code.add(fine.store(0, value));
        });
        return Exprs{fine.load(0), fine.load(1), fine.load(2)};
      });
    });
  };
  runner.blocks(each * job.items, kItemWords + Block::words(runner), in_block);
}

}  // namespace sylvite::gen
